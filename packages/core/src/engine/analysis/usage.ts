import { ts } from 'ts-morph';
import { ANY, BOOLEAN, NEVER, NUMBER, STRING, THIS, type Shape } from '../../shared/facts.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import { literal } from '../../shared/program.ts';
import { isFunctionNode, operatorOf, walk, type FunctionNode } from '../../shared/syntax/nodes.ts';
import { isFromLibrary } from './exports.ts';
import { blank, UsageReader, type ValueUsage } from './usage-reader.ts';

export interface ShapeSink {
  checker: ts.TypeChecker;
  add(shape: Shape): ShapeId;
  of(type: ts.Type): ShapeId;
}

/** Works out what an untyped parameter should be from how its function, and those that it calls, use it. */
export function guessShape(
  table: ShapeSink,
  parameter: ts.ParameterDeclaration,
  declared: ShapeId,
): ShapeId | undefined {
  const usage = blank();
  new UsageReader(table.checker).follow(parameter.name, usage, 0);
  // Reading `length` also suggests a string, but a parameter declared as an array is an array.
  if (table.checker.isArrayType(table.checker.getTypeAtLocation(parameter)) && parameter.type) {
    usage.kinds = new Set(usage.kinds.has('list') ? ['list'] : []);
    usage.members.clear();
  }
  const options = optionsFor(table, { ...usage, declared: undefined });
  return options.length > 0
    ? table.add({ kind: 'union', options: [...options, ...options, ...options, declared], isGuess: true })
    : undefined;
}

/** A stand-in for a parameter whose type cannot be built: only the members that the code uses. */
export function partialShape(table: ShapeSink, parameter: ts.ParameterDeclaration): ShapeId {
  const usage = blank();
  new UsageReader(table.checker).follow(parameter.name, usage, 0);
  const empty = (): ShapeId => table.add({ kind: 'object', fields: [], calls: [], producers: [] });
  return table.add({ kind: 'partial', of: optionsFor(table, { ...usage, declared: undefined }).at(-1) ?? empty() });
}

/** A function that could stand in for the one at `references`, replying with what the code goes on to use. */
export function standInShape(table: ShapeSink, references: ts.Node[], isFetch: boolean): ShapeId {
  const usage = blank();
  const reader = new UsageReader(table.checker, isFetch);
  for (const reference of references) reader.read(reference, usage, 0);
  const builtin = (name: string, of: ShapeId): ShapeId => table.add({ kind: 'builtin', name, arguments: [of] });
  const body = usage.result?.members.get('json')?.result;
  const returns = isFetch
    ? builtin('Promise', builtin('Response', body ? shapeFor(table, { ...body, isAwaited: false }) : STRING))
    : shapeFor(table, usage.result);
  return table.add({
    kind: 'object',
    fields: [],
    calls: [{ parameters: callbackParameters(table, references), returns }],
    producers: [],
  });
}

/** For a function that takes a Node-style callback, parameters through which a stand-in can call it. */
function callbackParameters(table: ShapeSink, references: ts.Node[]): Field[] {
  const args = references.map(({ parent }) => (ts.isCallExpression(parent) ? [...parent.arguments] : []));
  const given = args.find((list) => list.length > 0 && isFunctionNode(list.at(-1)!));
  const [error, ...results] = given ? (given.at(-1) as FunctionNode).parameters : [];
  if (!error || !/^_?e(rr(or)?)?$/.test(error.name.getText())) return [];
  const none = table.add({ kind: 'constant', value: literal(null) });
  const failure = table.add({ kind: 'builtin', name: 'Error', arguments: [] });
  const parameters = results.map(({ name }) => {
    const usage = blank();
    new UsageReader(table.checker).follow(name, usage, 0);
    return { name: name.getText(), shape: shapeFor(table, usage) };
  });
  parameters.unshift({
    name: 'error',
    shape: table.add({ kind: 'union', options: [none, none, none, none, failure] }),
  });
  const callback = table.add({ kind: 'object', fields: [], calls: [{ parameters, returns: ANY }], producers: [] });
  return given!.map((_, at) =>
    at < given!.length - 1 ? { name: `arg${at + 1}`, shape: NEVER } : { name: 'callback', shape: callback },
  );
}

/** The members that code takes from an untyped object, which is a parameter or else lies at `references`. */
export function membersUsed(table: ShapeSink, parameter: ts.BindingName | undefined, references: ts.Node[]): Field[] {
  const usage = blank();
  const reader = new UsageReader(table.checker);
  if (parameter) reader.follow(parameter, usage, 0);
  for (const reference of references) reader.read(reference, usage, 0);
  return fieldsFor(table, usage.members);
}

/** The error classes that a file checks with `instanceof`, which a failing mock should therefore throw. */
export function caughtErrors(table: ShapeSink, file: ts.SourceFile): ShapeId[] {
  const found = new Set<ShapeId>();
  walk(file, (node) => {
    if (!ts.isBinaryExpression(node) || operatorOf(node) !== 'instanceof') return;
    const made = table.checker.getTypeAtLocation(node.right).getConstructSignatures()[0]?.getReturnType();
    if (made?.getProperty('stack') && !isFromLibrary(made.symbol)) found.add(table.of(made));
  });
  return [...found];
}

export function authorizationShape(table: ShapeSink): ShapeId {
  const samples = ['Bearer abc', `Basic ${btoa('a:b')}`].map((text) =>
    table.add({ kind: 'constant', value: literal(text) }),
  );
  return table.add({ kind: 'union', options: [...samples, STRING], isGuess: true });
}

function shapeFor(table: ShapeSink, usage: ValueUsage | undefined): ShapeId {
  const nothing = (): ShapeId[] => [table.add({ kind: 'constant', value: literal(undefined) })];
  const options = !usage ? [] : usage.isTaken === false ? nothing() : optionsFor(table, usage);
  const shape = options.length > 1 ? table.add({ kind: 'union', options, isGuess: true }) : (options[0] ?? ANY);
  return usage?.isAwaited ? table.add({ kind: 'builtin', name: 'Promise', arguments: [shape] }) : shape;
}

/** The shapes that fit what code does with a value, likeliest first. */
export function optionsFor(table: ShapeSink, usage: ValueUsage): ShapeId[] {
  const { kinds, members, item, result, arity, instanceOf } = usage;
  if (usage.json) return [table.add({ kind: 'builtin', name: 'JSON', arguments: [shapeFor(table, usage.json)] })];
  if (usage.declared) return [table.of(usage.declared)];
  const options = instanceOf.map((type) => table.of(type));
  if (kinds.has('number')) options.push(NUMBER);
  if (kinds.has('string')) options.push(STRING);
  if (kinds.has('boolean')) options.push(BOOLEAN);
  if (kinds.has('list')) options.push(table.add({ kind: 'array', item: shapeFor(table, item) }));
  if (kinds.has('function')) {
    const parameters = ['value', 'other', 'third'].slice(0, arity).map((name) => ({ name, shape: ANY }));
    options.push(
      table.add({
        kind: 'object',
        fields: [],
        calls: [{ parameters, returns: usage.returnsThis ? THIS : shapeFor(table, result) }],
        producers: [],
      }),
    );
  }
  if (members.size > 0)
    options.push(table.add({ kind: 'object', fields: fieldsFor(table, members), calls: [], producers: [] }));
  return options;
}

function fieldsFor(table: ShapeSink, members: ValueUsage['members']): Field[] {
  return [...members].map(([name, member]) => ({
    name,
    shape: name === 'authorization' ? authorizationShape(table) : shapeFor(table, member),
    isOptional: !member.isSure && !member.kinds.has('function') && member.members.size === 0,
    isUsed: true,
  }));
}
