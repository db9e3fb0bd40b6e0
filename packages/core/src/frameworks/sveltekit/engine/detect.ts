import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { constant, oneOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { blank, type ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import { standInShape } from '../../../engine/analysis/usage.ts';
import type { Detection, DetectionContext, Detector } from '../../../engine/seams/framework.ts';
import { STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { get } from '../../../shared/program.ts';
import { accessedKey, isFunctionNode, unwrap, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { ComponentUsage } from '../../templates/engine/usage.ts';
import type { HandlerDetails } from '../scenario.ts';
import { addressFields, routeOf } from './address.ts';
import { replacementsFor } from './modules.ts';

const KIT = '@sveltejs/kit';
const METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
const KIT_FILE = /^(\+(page|layout|server)|hooks)(\.server)?\.[jt]s$/;

function isOfKit(file: ts.SourceFile): boolean {
  return (KIT_FILE.test(posix.basename(file.fileName)) || file.text.includes(KIT)) && isInstalled(KIT, file.fileName);
}

/** A declared type such as `Actions` hides the handlers, and a generated one may be missing. The text shows them. */
export function subjectsOf({ found, loaded, table }: DetectionContext): FoundSubject[] {
  if (!isOfKit(loaded[0]!)) return [...found];
  return found.flatMap((each): FoundSubject[] => {
    const { subject, declaration } = each;
    const value = ts.isVariableDeclaration(declaration) && declaration.initializer && unwrap(declaration.initializer);
    if (subject.use !== 'get' || !value) return [each];
    const handler = (node: ts.Node, name?: string): FoundSubject[] => {
      const titles = name ? [...subject.titles, name] : subject.titles;
      if (!isFunctionNode(node) || !isHandlerName(titles)) return [];
      const target = name ? get(subject.target!, name) : subject.target;
      const signature = table.checker.getSignatureFromDeclaration(node);
      return [{ ...each, declaration: node, signature, subject: { ...subject, titles, target, use: 'call' } }];
    };
    const handlers = ts.isObjectLiteralExpression(value)
      ? value.properties.flatMap((member) =>
          handler(
            ts.isPropertyAssignment(member) ? unwrap(member.initializer) : member,
            (member.name as ts.Identifier)?.text,
          ),
        )
      : handler(value);
    return handlers.length > 0 ? handlers : [each];
  });
}

function isHandlerName([name, member]: string[]): boolean {
  return member === undefined ? /^(load|handle)$/.test(name!) || METHOD.test(name!) : name === 'actions';
}

/** Finds loaders, form actions, endpoints and the `handle` hook. */
export function detectorFor(context: DetectionContext): Detector {
  const { table, loaded, program } = context;
  const isChecked = Boolean(program.getCompilerOptions().checkJs);
  return {
    detect: ({ subject, declaration }) =>
      isOfKit(loaded[0]!) && isHandlerName(subject.titles) && isFunctionNode(declaration)
        ? handlerOf(table, subject.titles[0]!, declaration, isChecked)
        : undefined,
    replacements: () => replacementsFor(context),
  };
}

function handlerOf(table: ShapeTable, name: string, code: FunctionNode, isChecked: boolean): Detection {
  const file = code.getSourceFile();
  const reader = new ComponentUsage(table);
  const input = blank();
  if (code.parameters[0]) reader.follow(code.parameters[0].name, input, 0);
  const isHook = name === 'handle';
  const { members } = (isHook ? input.members.get('event') : input) ?? blank();
  const [url, request] = [members.get('url'), members.get('request')];
  const method = METHOD.test(name) ? name : name === 'actions' ? 'POST' : 'GET';
  const bodyAs = (kind: string): ValueUsage | undefined =>
    /^(GET|HEAD)$/.test(method) ? undefined : request?.members.get(kind)?.result;
  const [form, json] = [bodyAs('formData'), bodyAs('json')];
  const headers = reader.keysOf(request?.members.get('headers'), ['get', 'has']);
  const event = [...members]
    .filter(([key]) => key !== 'url' && key !== 'request')
    .map(([key, usage]): Field => ({ name: key, shape: memberShape(table, reader, key, usage, code) }));
  const formFields = [
    ...reader.keysOf(form, ['get', 'getAll', 'has']),
    ...reader.fieldsFor(form).filter((field) => !form!.members.get(field.name)!.kinds.has('function')),
  ];
  return {
    kind: 'handler',
    parameters: code.parameters.map(() => 'event'),
    code,
    scenario: record(table, [
      { name: 'event', shape: record(table, event) },
      ...addressFields(table, reader, url, file),
      ...(form ? [{ name: 'form', shape: record(table, formFields) }] : []),
      ...(json
        ? [{ name: 'json', shape: json.members.size > 0 ? reader.shapeFor('body', json) : anyBody(table, json) }]
        : []),
      ...(headers.length > 0 ? [{ name: 'headers', shape: record(table, headers) }] : []),
    ]),
    needs: { packages: [], imports: [] },
    details: {
      route: routeOf(file.fileName),
      method,
      usesUrl: url !== undefined,
      usesRequest: request !== undefined,
      isHook,
      isChecked,
    } satisfies HandlerDetails,
  };
}

function anyBody(table: ShapeTable, { declared }: ValueUsage): ShapeId {
  return declared ? table.of(declared) : record(table, [{ name: 'name', shape: STRING }]);
}

function memberShape(
  table: ShapeTable,
  reader: ComponentUsage,
  key: string,
  usage: ValueUsage,
  code: ts.Node,
): ShapeId {
  const nothing = constant(table, undefined);
  const returning = (returns: ShapeId): ShapeId =>
    table.add({ kind: 'object', fields: [], calls: [{ parameters: [], returns }], producers: [] });
  if (key === 'params')
    return record(
      table,
      [...usage.members.keys()].map((name) => ({ name, shape: STRING })),
    );
  if (key === 'locals') return record(table, localsOf(table, reader, usage, code));
  if (key === 'fetch') return standInShape(table, callsOf(key, code), true);
  if (key === 'parent') {
    const data = record(table, reader.fieldsFor(usage.result));
    return returning(table.add({ kind: 'builtin', name: 'Promise', arguments: [data] }));
  }
  if (key !== 'cookies') return /^(setHeaders|depends)$/.test(key) ? returning(nothing) : reader.shapeFor(key, usage);
  const values = oneOf(table, [...reader.keysOf(usage, ['get']).map(({ shape }) => shape), nothing]);
  return record(
    table,
    [...usage.members.keys()].map((name) => ({ name, shape: returning(name === 'get' ? values : nothing) })),
  );
}

/** One that the handler only sets starts out absent, and one that it only tests, such as a user, is an object. */
function localsOf(table: ShapeTable, reader: ComponentUsage, locals: ValueUsage, code: ts.Node): Field[] {
  const read = new Set<string>();
  walk(code.getSourceFile(), (node) => {
    const isSet = ts.isBinaryExpression(node.parent ?? node) && (node.parent as ts.BinaryExpression).left === node;
    const isWritten = isSet && (node.parent as ts.BinaryExpression).operatorToken.kind === ts.SyntaxKind.EqualsToken;
    if (!isWritten) read.add(accessedKey(node) ?? (ts.isBindingElement(node) ? node.name.getText() : ''));
  });
  return reader.fieldsFor(locals).flatMap((field): Field[] => {
    const { members, kinds, declared } = locals.members.get(field.name)!;
    if (!read.has(field.name)) return [];
    if (declared) return [{ ...field, shape: table.of(table.checker.getNonNullableType(declared)) }];
    if (members.size > 0 || kinds.size > 0 || /^(is|has)[A-Z]/.test(field.name)) return [field];
    return [
      { name: field.name, shape: record(table, [{ name: 'id', shape: STRING }]), isOptional: true, isUsed: true },
    ];
  });
}

function callsOf(name: string, code: ts.Node): ts.Node[] {
  const callees: ts.Node[] = [];
  walk(code, (node) => {
    if (ts.isCallExpression(node) && (accessedKey(node.expression) ?? node.expression.getText()) === name)
      callees.push(node.expression);
  });
  return callees;
}
