import { ts } from 'ts-morph';
import { exportsOf, resolveAlias, type Exported } from '../../../engine/analysis/exports.ts';
import { constant, firstOf, oneOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { get, imported, literal, type Expr } from '../../../shared/program.ts';
import { accessedKey, isFunctionNode, unwrap, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { mentionsIn } from '../../react/engine/mentions.ts';
import { functionIn, innerSubject, madeBy, propertyOf, type InnerSubject } from './subjects.ts';

/** A subject for each case reducer of a Redux Toolkit slice: the slice's reducer, called with that case's action. */
export function casesOf(context: DetectionContext, slice: ts.VariableDeclaration): InnerSubject[] {
  const { table } = context;
  const { checker } = table;
  const [options] = madeBy(slice, /\bcreateSlice$/)?.arguments ?? [];
  if (!options) return [];
  const exported = exportsOf(checker, slice.getSourceFile());
  const whole = exported.find(({ declaration }) => declaration === slice);
  const reducer = reducerOf(slice, exported) ?? (whole && get(imported(whole.of), 'reducer'));
  const type = checker.getTypeAtLocation(slice);
  const memberType = (owner: ts.Type, name: string): ts.Type | undefined =>
    owner.getProperty(name) && checker.getTypeOfSymbol(owner.getProperty(name)!);
  const stateType = memberType(type, 'getInitialState')?.getCallSignatures()[0]?.getReturnType();
  if (!reducer || !stateType) return [];
  const state = table.of(stateType);

  const subjectFor = (name: string, code: FunctionNode, action: ShapeId): InnerSubject => {
    const parameters = [
      { name: 'state', shape: firstOf(table, [state, constant(table, undefined)]) },
      { name: 'action', shape: action },
    ];
    const subject = {
      titles: [slice.name.getText(), `state after ${name}`],
      purpose: `handles ${name}`,
      target: reducer,
      signatures: [{ parameters, returns: state }],
    };
    return innerSubject(context, checker.getSymbolAtLocation(slice.name)!, code, subject);
  };
  const fixed = (name: string, value: Expr): Field => ({ name, shape: table.add({ kind: 'constant', value }) });
  /** The fields of an action, other than its type, that a case reducer reads. */
  const fieldsReadBy = (code: FunctionNode): Field[] => {
    const action = code.parameters[1] && checker.getTypeAtLocation(code.parameters[1]);
    const read = ['payload', 'error', 'meta'].filter((name) => new RegExp(`\\b${name}\\b`).test(code.getText()));
    return read.flatMap((name) =>
      action && memberType(action, name) ? [{ name, shape: table.of(memberType(action, name)!) }] : [],
    );
  };
  const literalAction = (name: Field, code: FunctionNode): ShapeId => record(table, [name, ...fieldsReadBy(code)]);

  const cases: InnerSubject[] = [];
  const reducers = propertyOf(options, 'reducers');
  const prefix = propertyOf(options, 'name');
  for (const [name, creatorType] of memberType(type, 'actions')
    ?.getProperties()
    .map((each) => [each.name, checker.getTypeOfSymbol(each)] as const) ?? []) {
    const written = propertyOf(reducers, name);
    const code = written && functionIn(propertyOf(written, 'reducer') ?? written);
    const named = exported.find(({ of }) => of.name === name);
    const creator = named ? imported(named.of) : whole && get(get(imported(whole.of), 'actions'), name);
    if (code && creator) {
      const parameters =
        table
          .signatures(creatorType.getCallSignatures())[0]
          ?.parameters.filter((each) => !each.isOptional && each.name !== 'noArgument') ?? [];
      const print = `$0(${parameters.map((_, at) => `$${at + 1}`).join(', ')})`;
      const items = [fixed('creator', creator), ...parameters];
      cases.push(
        subjectFor(
          name,
          code,
          table.add({ kind: 'snippet', run: '(create, ...args) => create(...args)', print, items }),
        ),
      );
    } else if (code && prefix && ts.isStringLiteral(prefix))
      cases.push(
        subjectFor(name, code, literalAction({ name: 'type', shape: constant(table, `${prefix.text}/${name}`) }, code)),
      );
  }

  const extra = propertyOf(options, 'extraReducers');
  if (extra)
    walk(extra, (node) => {
      if (!ts.isCallExpression(node) || !/^add(Case|Matcher)$/.test(accessedKey(node.expression) ?? '')) return;
      const [trigger, code] = node.arguments;
      const types = trigger ? actionTypesIn(checker, trigger) : [];
      if (!code || !isFunctionNode(code) || types.length === 0) return;
      const shape = oneOf(
        table,
        types.map((value) => table.add({ kind: 'constant', value })),
      );
      cases.push(
        subjectFor(trigger!.getText().replace(/\s+/g, ''), code, literalAction({ name: 'type', shape }, code)),
      );
    });
  return cases.sort((a, b) => a.declaration.pos - b.declaration.pos);
}

/** `export default slice.reducer`, or a named export of the same. */
function reducerOf(slice: ts.VariableDeclaration, exported: Exported[]): Expr | undefined {
  const file = slice.getSourceFile();
  const name = slice.name.getText();
  const isReducer = (value: ts.Expression | undefined): boolean =>
    value !== undefined && unwrap(value).getText() === `${name}.reducer`;
  const named = exported.find(({ declaration }) =>
    ts.isBindingElement(declaration)
      ? (declaration.propertyName ?? declaration.name).getText() === 'reducer' &&
        declaration.parent.parent.initializer?.getText() === name
      : ts.isVariableDeclaration(declaration) && isReducer(declaration.initializer),
  );
  if (named) return imported(named.of);
  return isReducer(file.statements.find(ts.isExportAssignment)?.expression)
    ? imported({ from: file.fileName, name: 'default', local: 'reducer' })
    : undefined;
}

/** The types of the actions that a case or a matcher names, as a test can write them. */
function actionTypesIn(checker: ts.TypeChecker, trigger: ts.Node): Expr[] {
  if (ts.isStringLiteral(trigger)) return [literal(trigger.text)];
  return mentionsIn(checker, trigger).flatMap(({ node, target }): Expr[] => {
    if (!target) return [];
    const [type] = madeBy(target, /\bcreateAction$/)?.arguments ?? [];
    if (type && ts.isStringLiteral(type)) return [literal(type.text)];
    const matcher = madeBy(target, /\bis(AnyOf|AllOf)$/);
    if (matcher) return actionTypesIn(checker, matcher);
    const symbol = resolveAlias(checker, checker.getSymbolAtLocation(node)!);
    const creator = exportsOf(checker, target.getSourceFile()).find((each) => each.symbol === symbol);
    const phase = /^(pending|fulfilled|rejected)$/.exec(accessedKey(node.parent) ?? '')?.[0];
    const [prefix] = madeBy(target, /AsyncThunk$/)?.arguments ?? [];
    if (phase && prefix && ts.isStringLiteral(prefix)) return [literal(`${prefix.text}/${phase}`)];
    if (!creator || (!phase && !checker.getTypeOfSymbol(symbol).getProperty('type'))) return [];
    return [get(phase ? get(imported(creator.of), phase) : imported(creator.of), 'type')];
  });
}
