import { ts } from 'ts-morph';
import { constant, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { BOOLEAN, NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { unwrap } from '../../../shared/syntax/nodes.ts';
import { callsOf } from '../../templates/engine/imports.ts';
import { SLOT } from '../../templates/engine/outline.ts';
import { ComponentUsage } from '../../templates/engine/usage.ts';
import { keyOf, propertyOf } from './routes.ts';
import { listenerOf } from './template.ts';

const CONSTRUCTORS: Record<string, ShapeId> = { String: STRING, Number: NUMBER, Boolean: BOOLEAN };

/** A component's props, its models, and a listener for each event that it emits. */
export function propsOf(table: ShapeTable, file: ts.SourceFile): ShapeId {
  const { checker } = table;
  const reader = new ComponentUsage(table);
  const options = optionsOf(file);
  const [macro] = callsOf(/^defineProps$/, file);
  const declared = macro?.typeArguments?.[0];

  function runtimeProp(name: string, given: ts.Expression | undefined): Field {
    const written = propertyOf(given, 'type') ?? given;
    const typed = written && ts.isAsExpression(written) ? written.type : undefined;
    const type =
      typed && (ts.isFunctionTypeNode(typed) ? typed.type : (typed as ts.TypeReferenceNode).typeArguments?.[0]);
    const bare = written && unwrap(written);
    const kind = (bare && ts.isArrayLiteralExpression(bare) ? bare.elements[0] : bare)?.getText() ?? '';
    const usage = reader.readProp(file, name);
    if (kind === 'Array') usage.kinds = new Set(['list']);
    if (kind === 'Function') usage.kinds.add('function');
    const guess = reader.fieldFor(name, usage);
    const shape = type
      ? table.of(checker.getTypeFromTypeNode(type))
      : Object.hasOwn(CONSTRUCTORS, kind)
        ? CONSTRUCTORS[kind]!
        : guess.shape;
    const hasDefault = propertyOf(given, 'default') !== undefined || kind === 'Boolean';
    const isRequired = propertyOf(given, 'required')?.getText() === 'true' || !(hasDefault || guess.isOptional);
    return { name, shape, isOptional: !isRequired, isUsed: !hasDefault };
  }

  const props = declared
    ? checker
        .getTypeFromTypeNode(declared)
        .getProperties()
        .map((prop): Field => {
          const type = checker.getTypeOfSymbol(prop);
          const isOptional = Boolean(prop.flags & ts.SymbolFlags.Optional);
          const shape = type.flags & ts.TypeFlags.Any ? runtimeProp(prop.name, undefined).shape : table.of(type);
          return { name: prop.name, shape, isOptional };
        })
    : entriesOf(macro?.arguments[0] ?? propertyOf(options, 'props')).map(([name, given]) => runtimeProp(name, given));
  const models = callsOf(/^defineModel$/, file).map(({ arguments: given, typeArguments }): Field => {
    const name = given.find(ts.isStringLiteral)?.text ?? 'modelValue';
    const prop = runtimeProp(name, given.find(ts.isObjectLiteralExpression));
    return typeArguments ? { ...prop, shape: table.of(checker.getTypeFromTypeNode(typeArguments[0]!)) } : prop;
  });
  const emitted = callsOf(/^(this\.)?\$?emits?$/, file).flatMap(({ arguments: [event] }) =>
    event && ts.isStringLiteralLike(event) ? [event.text] : [],
  );
  const listener = table.add({
    kind: 'object',
    fields: [],
    calls: [{ parameters: [], returns: constant(table, undefined) }],
    producers: [],
  });
  const listeners = new Set([...emitted, ...models.map(({ name }) => `update:${name}`)].map(listenerOf));
  return record(table, [
    ...props,
    ...models,
    ...[...listeners].map((name) => ({ ...optional(name, listener), isUsed: true })),
  ]);
}

/** The text that a parent puts in each slot. */
export function slotsOf(table: ShapeTable, file: ts.SourceFile): Field[] {
  const names = callsOf(new RegExp(`^${SLOT.replaceAll('$', '\\$')}$`), file).map(
    ({ arguments: [name] }) => (name as ts.StringLiteral).text,
  );
  return [...new Set(names)].map((name) => ({
    ...optional(name, constant(table, name === 'default' ? 'Content' : `${name.replace(/\W+/g, ' ')} content`)),
    isUsed: name === 'default',
  }));
}

/** The object of a component that is written with options. */
function optionsOf(file: ts.SourceFile): ts.Node | undefined {
  const value = unwrap(file.statements.find(ts.isExportAssignment)?.expression ?? ts.factory.createNull());
  return ts.isCallExpression(value) ? value.arguments[0] : value;
}

function entriesOf(props: ts.Expression | undefined): [string, ts.Expression | undefined][] {
  if (props && ts.isArrayLiteralExpression(props))
    return props.elements.filter(ts.isStringLiteral).map(({ text }) => [text, undefined]);
  const names =
    props && ts.isObjectLiteralExpression(props) ? props.properties.flatMap((each) => keyOf(each) ?? []) : [];
  return names.map((name) => [name, propertyOf(props, name)]);
}
