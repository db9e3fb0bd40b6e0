import { ts } from 'ts-morph';
import { ANY, BOOLEAN, NEVER, NUMBER, STRING, THIS, type Shape } from '../../shared/facts.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import { kindMeaningOf, numberMeaningOf, stringMeaningOf } from '../../shared/name-meanings.ts';
import { codeOf, type MockHelper } from '../../shared/print/mock-helpers.ts';
import { imported, literal, parameter as parameterNamed, type Primitive } from '../../shared/program.ts';
import { accessedKey, isFunctionNode, operatorOf, walk, type FunctionNode } from '../../shared/syntax/nodes.ts';
import { constraintsOf } from './constraints.ts';
import { definitionOf } from './definitions.ts';
import { isFromLibrary } from './exports.ts';
import { returnedBy } from './returns.ts';
import { columnsOf, isModel } from './rows.ts';
import { blank, memberOf, UsageReader, type ValueUsage } from './usage-reader.ts';

/** Of a wider object, such as the configuration, a test supplies only what is read. */
const MAX_SUPPLIED_FIELDS = 6;
/** Of more calls than this, a reader could not tell which reply is whose. */
const MAX_TURNS = 3;

/** Of a request's body that the code only passes on. The schemas that tests pass in ask for the same. */
const BODY_FIELDS: Field[] = [
  { name: 'id', shape: NUMBER, isOptional: true, isUsed: true },
  { name: 'name', shape: STRING, isOptional: true, isUsed: true },
];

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
  const conventional = serverParameterShape(table, parameter, usage);
  if (conventional !== undefined) return conventional;
  const options = optionsFor(table, { ...usage, declared: undefined });
  return options.length > 0
    ? table.add({ kind: 'union', options: [...options, ...options, ...options, declared], isGuess: true })
    : undefined;
}

/** Servers agree on what some names mean: `done` gives nothing back, and a request is an object even if it is unused. */
function serverParameterShape(
  table: ShapeSink,
  { name, parent }: ts.ParameterDeclaration,
  usage: ValueUsage,
): ShapeId | undefined {
  const { kinds, members } = usage;
  const isInHandler =
    parent.parameters.some((each) => /^_?(req|res)$/.test(each.name.getText())) && parent.parameters.length > 1;
  const own = name.getText();
  if (kinds.has('function') && (own === 'done' || (/^(next|cb|callback)$/.test(own) && isInHandler)))
    return functionShape(table, [], constant(table, undefined));
  if (!/^_?(req|res)$/.test(own) || !isInHandler || (members.size > 0 && !kinds.has('list'))) return undefined;
  // Code that takes a request's parts by computed keys wants at least its body.
  if (own === 'req' && kinds.has('list')) memberOf(usage, 'body').isSure = true;
  return table.add({ kind: 'object', fields: fieldsFor(table, members), calls: [], producers: [] });
}

/** A stand-in for a parameter whose type cannot be built: only the members that the code uses. */
export function partialShape(table: ShapeSink, parameter: ts.ParameterDeclaration): ShapeId {
  const usage = blank();
  new UsageReader(table.checker).follow(parameter.name, usage, 0);
  const empty = (): ShapeId => table.add({ kind: 'object', fields: [], calls: [], producers: [] });
  return table.add({ kind: 'partial', of: optionsFor(table, { ...usage, declared: undefined }).at(-1) ?? empty() });
}

/** What an application supplies to its handlers: each member that they use, and of a service only those methods. */
export function suppliedShape(table: ShapeSink, { members }: ValueUsage): ShapeId {
  const used = (usage: ValueUsage): ValueUsage => {
    const type = usage.declared && table.checker.getNonNullableType(usage.declared);
    const isPartial = ([name, { kinds }]: [string, ValueUsage]): boolean =>
      kinds.has('function') ||
      (type?.getProperties().length ?? 0) > MAX_SUPPLIED_FIELDS ||
      Boolean((type?.getProperty(name)?.flags ?? 0) & ts.SymbolFlags.Optional);
    const inner = new Map([...usage.members].map(([name, member]) => [name, used(member)]));
    const mayBeLeftOut = [...(usage.demands ?? [])].some((demand) => demand !== 'optional');
    return {
      ...usage,
      members: inner,
      demands: undefined,
      mayBeLeftOut,
      declared: [...inner].some(isPartial) ? undefined : type,
    };
  };
  const fields = fieldsFor(table, used({ ...blank(), members }).members, true);
  return table.add({ kind: 'object', fields, calls: [], producers: [] });
}

/** A function that could stand in for the one at `references`, replying with what the code goes on to use. */
export function standInShape(table: ShapeSink, references: ts.Node[], isFetch: boolean): ShapeId {
  const inTurn = isFetch ? undefined : repliesInTurn(table, references);
  if (inTurn !== undefined) return functionShape(table, [], inTurn);
  const usage = callUsageOf(table, references, isFetch);
  const builtin = (name: string, of: ShapeId): ShapeId => table.add({ kind: 'builtin', name, arguments: [of] });
  const body = usage.result?.members.get('json')?.result;
  if (!isFetch && usage.byKey) return lookupShape(table, usage.byKey);
  const deferred = usage.result?.kinds.has('function') ? deferredCallShape(table, references) : undefined;
  if (deferred !== undefined) return deferred;
  const returns = isFetch
    ? builtin('Promise', builtin('Response', body ? shapeFor(table, { ...body, isAwaited: false }) : STRING))
    : shapeFor(table, usage.result, true);
  return functionShape(table, callbackParameters(table, references), returns);
}

function callUsageOf({ checker }: ShapeSink, references: ts.Node[], isFetch: boolean): ValueUsage {
  const usage = blank();
  const reader = new UsageReader(checker, { followsReturns: true });
  for (const reference of references) reader.read(reference, usage, 0);
  // A document has more than the methods that the code calls on it.
  const methods = usage.result?.isAwaited ? [...usage.result.members.values()] : [];
  const isFound = references.every((each) => /\bfind\w*$/.test(each.getText())) && usage.result?.kinds.size === 0;
  const isDocument = (methods.length > 0 || isFound) && methods.every(({ kinds }) => kinds.has('function'));
  if (!isFetch && isDocument && usage.result!.isAwaited && usage.result!.demands) memberOf(usage.result!, 'id');
  return usage;
}

/** One function may ask the same thing twice and expect different answers: that a row exists, and no duplicate of it. */
function repliesInTurn(table: ShapeSink, references: ts.Node[]): ShapeId | undefined {
  const owners = new Set(references.map((node) => ts.findAncestor(node, isFunctionNode)));
  if (references.length < 2 || references.length > MAX_TURNS || owners.size > 1) return undefined;
  const results = references.map((node) => callUsageOf(table, [node], false).result);
  if (!results.every((result) => result?.isAwaited && (result.demands ?? result.item?.demands))) return undefined;
  const name = accessedKey(references[0]!) ?? 'reply';
  const items = results.map((result) => ({ name, shape: shapeFor(table, { ...result!, isAwaited: false }, true) }));
  const replies = table.add({ kind: 'snippet', run: '(first) => first', print: '$0', items, isInTurn: true });
  return table.add({ kind: 'builtin', name: 'Promise', arguments: [replies] });
}

function functionShape(table: ShapeSink, parameters: Field[], returns: ShapeId): ShapeId {
  return table.add({ kind: 'object', fields: [], calls: [{ parameters, returns }], producers: [] });
}

/** A function such as `config.get`, with a value of its own for each key. */
function lookupShape(table: ShapeSink, byKey: Map<string, ValueUsage>): ShapeId {
  const fields = [...byKey].map(([name, usage]) => ({ name, shape: shapeFor(table, usage, true) }));
  const items = [
    { name: 'values', shape: table.add({ kind: 'object', fields, calls: [], producers: [] }) },
    { name: 'key', shape: table.add({ kind: 'constant', value: parameterNamed('key') }) },
  ];
  const returns = table.add(
    fields.length === 1
      ? { kind: 'snippet', run: '(value) => value', print: '$0', items: fields }
      : { kind: 'snippet', run: 'Reflect.get', print: 'Reflect.get($0, $1)', items },
  );
  return functionShape(table, fields.length === 1 ? [] : [{ name: 'key', shape: NEVER }], returns);
}

/** For a function that takes a Node-style callback, parameters through which a stand-in can call it. */
function callbackParameters(table: ShapeSink, references: ts.Node[]): Field[] {
  const { before, given } = nodeCallbackAt(table, references, false) ?? {};
  if (!before || !given) return [];
  const calls = [{ parameters: given, returns: ANY }];
  return [...before, { name: 'callback', shape: table.add({ kind: 'object', fields: [], calls, producers: [] }) }];
}

/** A function that takes a Node-style callback and makes middleware, which is what calls it. */
function deferredCallShape(table: ShapeSink, references: ts.Node[]): ShapeId | undefined {
  const { before, given } = nodeCallbackAt(table, references, true) ?? {};
  if (!before || !given) return undefined;
  const callback = { name: 'callback', shape: table.add({ kind: 'constant', value: parameterNamed('callback') }) };
  const returns = table.add({
    kind: 'snippet',
    run: '(callback, ...args) => () => callback(...args)',
    print: `() => $0(${given.map((_, at) => `$${at + 1}`).join(', ')})`,
    items: [callback, ...given],
  });
  return functionShape(table, [...before, { name: 'callback', shape: NEVER }], returns);
}

/** The parameters `before` a callback that takes an error first, and what that callback is `given`. */
function nodeCallbackAt(
  table: ShapeSink,
  references: ts.Node[],
  isReply: boolean,
): { before: Field[]; given: Field[] } | undefined {
  const functionAt = (argument: ts.Expression | undefined): FunctionNode | undefined => {
    const node = argument && definitionOf(table.checker, argument);
    if (!node || !ts.isCallExpression(node)) return node && isFunctionNode(node) ? node : undefined;
    const factory = functionAt(node.expression);
    return factory && (returnedBy(factory) as ts.Node[]).find(isFunctionNode);
  };
  const args = references
    .map(({ parent }) => (ts.isCallExpression(parent) ? [...parent.arguments] : []))
    .find((list) => functionAt(list.at(-1)));
  const [error, ...results] = functionAt(args?.at(-1))?.parameters ?? [];
  if (!args || !error || !/^_?e(rr(or)?)?$/.test(error.name.getText())) return undefined;
  const none = table.add({ kind: 'constant', value: literal(null) });
  const failure = table.add({ kind: 'builtin', name: 'Error', arguments: [] });
  const parameters = results.map(({ name }) => {
    const usage = blank();
    new UsageReader(table.checker).follow(name, usage, 0);
    return { name: name.getText(), shape: shapeFor(table, usage, isReply) };
  });
  parameters.unshift({
    name: 'error',
    shape: table.add({ kind: 'union', options: [none, none, none, none, failure] }),
  });
  return { before: args.slice(1).map((_, at) => ({ name: `arg${at + 1}`, shape: NEVER })), given: parameters };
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

/** `isReply`: a mock gives it, so it has all that the code reads, and is missing only where the code allows for that. */
function shapeFor(table: ShapeSink, usage: ValueUsage | undefined, isReply = false, name?: string): ShapeId {
  const options = !usage
    ? []
    : usage.isTaken === false
      ? [constant(table, undefined)]
      : optionsFor(table, usage, isReply, name);
  const there = options.length > 1 ? table.add({ kind: 'union', options, isGuess: true }) : (options[0] ?? ANY);
  const shape = isReply && usage?.demands ? orMissing(table, there, usage) : there;
  return usage?.isAwaited ? table.add({ kind: 'builtin', name: 'Promise', arguments: [shape] }) : shape;
}

function constant(table: ShapeSink, value: Primitive): ShapeId {
  return table.add({ kind: 'constant', value: literal(value) });
}

/** A reply that the code tests for. A duplicate is typically missing, and anything else typically there. */
function orMissing(table: ShapeSink, there: ShapeId, { demands, declared }: ValueUsage): ShapeId {
  const { checker } = table;
  // Without `strictNullChecks`, no type says that it may be missing.
  const isLoose = !(checker.getNonNullableType(checker.getNullType()).flags & ts.TypeFlags.Never);
  const isKnown = declared && !(isLoose && declared.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
  if (isKnown && !isRefused(demands)) return there;
  const kinds = isKnown
    ? (declared.isUnion() ? declared.types : [declared]).map(({ flags }) => flags)
    : [ts.TypeFlags.Null];
  const empties: [ts.TypeFlags, Primitive][] = [
    [ts.TypeFlags.Null, null],
    [ts.TypeFlags.Undefined, undefined],
    [ts.TypeFlags.BooleanLike, false],
  ];
  const empty = empties.find(([kind]) => kinds.some((flags) => flags & kind));
  if (!empty) return there;
  const missing = constant(table, empty[1]);
  return table.add({
    kind: 'union',
    options: isRefused(demands) ? [missing, there] : [there, missing],
    isOrdered: true,
  });
}

/** The shapes that fit what code does with a value, likeliest first. */
export function optionsFor(table: ShapeSink, usage: ValueUsage, isReply = false, name = 'query'): ShapeId[] {
  const { kinds, members, item, instanceOf } = usage;
  if (usage.isTransaction) return [helperShape(table, 'mockTransaction', [])];
  if (usage.json) return [table.add({ kind: 'builtin', name: 'JSON', arguments: [shapeFor(table, usage.json)] })];
  if (isReply && usage.isFirstTaken && !(usage.declared && table.checker.isTupleType(usage.declared)))
    return [firstRowShape(table, usage)];
  if (usage.emitted) return [observableShape(table, usage.emitted)];
  if (usage.declared) return [(isReply && rowShape(table, usage.declared, usage)) || table.of(usage.declared)];
  const options = instanceOf.map((type) => table.of(type));
  if (kinds.has('number')) options.push(NUMBER);
  if (kinds.has('string') && !usage.isSurelyList) options.push(STRING);
  if (kinds.has('boolean')) options.push(BOOLEAN);
  if (kinds.has('list')) options.push(table.add({ kind: 'array', item: shapeFor(table, item, isReply) }));
  const record = (): ShapeId =>
    table.add({
      kind: 'object',
      fields: fieldsFor(table, isReply ? withOwnSave(members) : members, isReply),
      calls: [],
      producers: [],
    });
  const builder = builderShape(table, usage, name);
  if (builder && members.size > 0) {
    const items = [
      { name, shape: builder },
      { name, shape: table.add({ kind: 'partial', of: record() }) },
    ];
    return [table.add({ kind: 'snippet', run: 'Object.assign', print: 'Object.assign($0, $1)', items })];
  }
  if (builder) return [builder];
  if (kinds.has('function'))
    options.push(usage.byKey ? lookupShape(table, usage.byKey) : plainFunctionShape(table, usage));
  if (members.size > 0) options.push(record());
  return options;
}

/**
 * A reply of a declared record type, or a list of them, as plain data: its required fields and those that the code reads.
 * Relations that the code leaves alone are empty.
 */
function rowShape(table: ShapeSink, declared: ts.Type, usage: ValueUsage): ShapeId | undefined {
  const { checker } = table;
  const type = checker.getNonNullableType(declared);
  const orEmpty = (shape: ShapeId): ShapeId => {
    const empties = (declared.isUnion() ? declared.types : []).filter(
      ({ flags }) => flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined),
    );
    const options = [shape, ...empties.map((empty) => table.of(empty))];
    return options.length > 1 ? table.add({ kind: 'union', options, isOrdered: true }) : shape;
  };
  if (checker.isArrayType(type)) {
    const item = rowShape(table, type.getNumberIndexType()!, usage.item ?? blank());
    return item && orEmpty(table.add({ kind: 'array', item }));
  }
  if (
    !isModel(checker, type) ||
    usage.instanceOf.length > 0 ||
    [...usage.members.values()].some(({ kinds }) => kinds.has('function'))
  )
    return undefined;
  const fields = columnsOf(checker, type).flatMap((column): Field[] => {
    const { name } = column;
    const [own, used] = [checker.getTypeOfSymbol(column), usage.members.get(name)];
    const isOptional = Boolean(column.flags & ts.SymbolFlags.Optional);
    if (isOptional && !used) return [];
    const isRelation = checker.isArrayType(own) && isModel(checker, own.getNumberIndexType()!);
    const shape = used ? rowShape(table, own, used) : isRelation && table.add({ kind: 'tuple', items: [] });
    return [
      {
        name,
        shape: shape || table.of(own),
        isOptional,
        isUsed: true,
        constraints: constraintsOf(checker, column.valueDeclaration),
      },
    ];
  });
  // A client's types may have lost the relations that its query asks for.
  const undeclared = [...usage.members].filter(([key]) => !type.getProperty(key));
  fields.push(...fieldsFor(table, new Map(undeclared), true));
  const name = type.aliasSymbol?.name ?? type.symbol?.name;
  return orEmpty(
    table.add({ kind: 'object', name: name?.startsWith('__') ? undefined : name, fields, calls: [], producers: [] }),
  );
}

function observableShape(table: ShapeSink, emitted: ts.Type): ShapeId {
  const of = table.add({ kind: 'constant', value: imported({ from: 'rxjs', name: 'of', local: 'of' }) });
  const data = emitted.getProperty('data');
  // Of an HTTP client's response, code takes the data.
  const fields = data &&
    isFromLibrary(emitted.symbol) && [{ name: 'data', shape: table.of(table.checker.getTypeOfSymbol(data)) }];
  const shape = fields ? table.add({ kind: 'object', fields, calls: [], producers: [] }) : table.of(emitted);
  const items = [
    { name: 'of', shape: of },
    { name: 'data', shape },
  ];
  return table.add({ kind: 'snippet', run: '(of, value) => of(value)', print: '$0($1)', items });
}

/** A list of the one row that the code takes from it, or of none if the code allows for that. */
function firstRowShape(table: ShapeSink, { item = blank(), declared }: ValueUsage): ShapeId {
  const type = declared?.getNumberIndexType();
  const row = type
    ? (rowShape(table, type, item) ?? table.of(type))
    : shapeFor(table, { ...item, demands: undefined }, true);
  const [one, none] = [[{ name: 'row', shape: row }], []].map((items) => table.add({ kind: 'tuple', items }));
  if (!item.demands) return one!;
  // The search empties a list as a matter of course, but not a tuple.
  const rows = { name: 'rows', shape: table.add({ kind: 'array', item: row }), constraints: { maxItems: 1 } };
  const list = table.add({ kind: 'snippet', run: '(rows) => rows', print: '$0', items: [rows] });
  return isRefused(item.demands) ? table.add({ kind: 'union', options: [none!, list], isOrdered: true }) : list;
}

/** A document's `save` gives that document, so that what the code assigned to it shows in the result. */
function withOwnSave(members: ValueUsage['members']): ValueUsage['members'] {
  const save = members.get('save');
  if (!save?.result?.isTaken) return members;
  return new Map([...save.result.members, ...members, ['save', { ...save, returnsThis: true }]]);
}

function isRefused(demands: ValueUsage['demands']): boolean {
  return demands!.has('absent') && !demands!.has('present');
}

function plainFunctionShape(table: ShapeSink, { arity, returnsThis, result }: ValueUsage): ShapeId {
  const parameters = ['value', 'other', 'third'].slice(0, arity).map((name) => ({ name, shape: ANY }));
  return functionShape(table, parameters, returnsThis ? THIS : shapeFor(table, result, true));
}

/** For what starts a query, or makes documents that are saved. */
function builderShape(table: ShapeSink, usage: ValueUsage, name: string): ShapeId | undefined {
  const save = usage.instance?.members.get('save');
  if (save) return helperShape(table, 'mockModel', [{ name: 'save', shape: plainFunctionShape(table, save) }]);
  if (!usage.startsQuery) return undefined;
  return helperShape(table, 'mockQuery', [{ name, shape: plainFunctionShape(table, { ...usage, arity: 0 }) }]);
}

function helperShape(table: ShapeSink, helper: MockHelper, items: Field[]): ShapeId {
  const [run, print] = items.length > 0 ? [codeOf(helper), `${helper}($0)`] : [`() => ${codeOf(helper)}`, helper];
  return table.add({ kind: 'snippet', run, print, items });
}

/** Where code does nothing telling with a member, its name may say what it is. */
function withKindOf(name: string, usage: ValueUsage): ValueUsage {
  if (usage.kinds.size > 0 || usage.members.size > 0 || usage.instanceOf.length > 0 || kindMeaningOf(name))
    return usage;
  const kind = numberMeaningOf(name) ? 'number' : stringMeaningOf(name) ? 'string' : undefined;
  return kind ? { ...usage, kinds: new Set([kind]) } : usage;
}

function fieldsFor(table: ShapeSink, members: ValueUsage['members'], isReply = false): Field[] {
  const shapeOf = (name: string, member: ValueUsage): ShapeId => {
    if (name === 'authorization') return authorizationShape(table);
    // Beside a title it is text, and not an HTTP message's payload.
    if (
      name === 'body' &&
      member.members.size === 0 &&
      !member.declared &&
      ['title', 'id'].some((key) => members.has(key))
    )
      return STRING;
    const isUnknown = !member.declared && member.kinds.size + member.members.size === 0;
    if (name === 'body' && isUnknown && !isReply && !member.json)
      return table.add({ kind: 'object', fields: BODY_FIELDS, calls: [], producers: [] });
    const isDate = isReply && isUnknown && /[a-z]At$|_at$/.test(name);
    return isDate
      ? table.add({ kind: 'builtin', name: 'Date', arguments: [] })
      : shapeFor(table, withKindOf(name, member), isReply, name);
  };
  return [...members].map(([name, member]) => {
    const isUsedFurther =
      member.kinds.has('function') || member.members.size > 0 || member.isTransaction || member.instance;
    return {
      name,
      shape: shapeOf(name, member),
      isOptional: member.mayBeLeftOut || (!isReply && !member.isSure && !isUsedFurther),
      isUsed: true,
      ...(member.isNumeric && { constraints: { format: 'numeric' } }),
    };
  });
}
