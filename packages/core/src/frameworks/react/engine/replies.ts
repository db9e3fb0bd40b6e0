import { ts } from 'ts-morph';
import { isFromLibrary } from '../../../engine/analysis/exports.ts';
import { constant, firstOf, listOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { BOOLEAN, NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { construct, literal } from '../../../shared/program.ts';
import { operatorOf } from '../../../shared/syntax/nodes.ts';
import { handlersIn, type Handler } from './handlers.ts';
import { MemberReader, unused, type MemberUse } from './member-use.ts';

const MAX_DEPTH = 6;
const LOADING = /^(is)?(loading|pending|submitting|mutating)$/i;
const FAILED = /^(is|has)Error$/;
const SUCCEEDED = /^isSuccess$/;
const LIST_METHODS = /^(map|filter|find|forEach|some|every|reduce|flatMap|slice|length|\[\])$/;

type Phase = 'idle' | 'success' | 'loading' | 'error';

/** Shapes for what a mock gives: typed data whole, and of anything with behaviour only the members that the code uses. */
export class Replies {
  readonly #table: ShapeTable;
  readonly #checker: ts.TypeChecker;

  constructor(table: ShapeTable) {
    this.#table = table;
    this.#checker = table.checker;
  }

  /** For the result of a hook. One that loads data is in just one phase, the first being typical. */
  ofHook(name: string, use: MemberUse): ShapeId {
    const type = this.#typeOf(use);
    const isRecord = use.members.size > 0 && type && !this.#checker.isArrayLikeType(type) && !this.#isPrimitive(type);
    if (!isRecord || this.#isSearchParams(type)) return this.of(name, type, use);
    const present = this.#record(type.getNonNullableType(), use, 0);
    return use.isDoubted
      ? firstOf(this.#table, [present, this.#absent(type) ?? constant(this.#table, undefined)])
      : present;
  }

  of(name: string, declared: ts.Type | undefined, use: MemberUse, depth = 0): ShapeId {
    const [table, checker] = [this.#table, this.#checker];
    if (depth > MAX_DEPTH) return constant(table, undefined);
    if (!declared || declared.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Never))
      return this.#guess(name, use, depth);
    const type = checker.getNonNullableType(declared);
    const present = this.#present(name, type, use, depth);
    const isMissable = use.isDoubted && !this.#isPrimitive(type) && !checker.isArrayLikeType(type);
    const absent = this.#absent(declared) ?? (isMissable ? constant(table, undefined) : undefined);
    return absent === undefined || type.getCallSignatures().length > 0 ? present : firstOf(table, [present, absent]);
  }

  /** A function that gives what the code goes on to use. */
  functionFor(name: string, signature: ts.Signature | undefined, result: MemberUse = unused(), depth = 0): ShapeId {
    const plain = this.#plainFunction(name, signature, result, depth);
    const calling =
      depth > 0 ? result.nodes.filter(ts.isCallExpression).flatMap((call) => this.#callingBack(call, depth)) : [];
    return calling.length > 0 ? firstOf(this.#table, [plain, ...calling]) : plain;
  }

  /** What a handler is called with. */
  argumentsFor({ parameters }: Handler, depth = 0): Field[] {
    return parameters.map(({ name, type, use }) => ({
      name,
      shape:
        /^(err|error)$/.test(name) && !use.members.has('response')
          ? this.#error(type)
          : this.of(name, type, use, depth + 1),
    }));
  }

  /** For `mutate(data, { onSuccess })`, functions that each call one of the handlers at once. */
  #callingBack(call: ts.CallExpression, depth: number): ShapeId[] {
    const options = call.arguments.at(-1);
    if (!options || !ts.isObjectLiteralExpression(options)) return [];
    const isOption = ({ name }: Handler): boolean => options.properties.some((each) => each.name?.getText() === name);
    return handlersIn(this.#checker, call)
      .filter(isOption)
      .map((handler) => {
        const items = this.argumentsFor(handler, depth);
        const holes = items.map((_, at) => `$${at}`).join(', ');
        const skipped = call.arguments.slice(1).map((_, at) => `${'_'.repeat(at + 1)}, `);
        const code = `(${skipped.join('')}options) => options.${handler.name}(${holes})`;
        return this.#table.add({ kind: 'snippet', run: `(${holes}) => ${code}`, print: `vi.fn(${code})`, items });
      });
  }

  #plainFunction(name: string, signature: ts.Signature | undefined, result: MemberUse, depth: number): ShapeId {
    const table = this.#table;
    const declared = this.#typeOf(result, false) ?? signature?.getReturnType();
    // A promise with methods of its own, such as `unwrap`, is given as those methods.
    const hasOwnMethod = [...result.members].some(
      ([key, member]) => member.result && !(key in Promise.prototype) && declared?.getProperty(key),
    );
    if (hasOwnMethod && declared!.getProperty('then')) return this.#giving(this.#record(declared!, result, depth + 1));
    const isAsync =
      declared?.getProperty('then') !== undefined || result.nodes.some(({ parent }) => ts.isAwaitExpression(parent));
    const mayBeVoid = declared?.isUnion() && declared.types.some(({ flags }) => flags & ts.TypeFlags.Void);
    const isTaken = !mayBeVoid && (result.escapes || result.members.size > 0 || result.result);
    const type = declared && (this.#checker.getAwaitedType(declared) ?? declared);
    const value = isTaken ? this.of(name, type, result, depth + 1) : constant(table, undefined);
    return this.#giving(isAsync ? table.add({ kind: 'builtin', name: 'Promise', arguments: [value] }) : value);
  }

  /** A library's object with methods, which no literal can be. */
  hasBehaviour(type: ts.Type): boolean {
    if (this.#isPrimitive(type) || this.#checker.isArrayLikeType(type)) return false;
    const isMethod = (member: ts.Symbol): boolean =>
      isFromLibrary(member) &&
      !(member.flags & ts.SymbolFlags.Optional) &&
      !/\/typescript\/lib\//.test(member.declarations![0]!.getSourceFile().fileName) &&
      this.#checker.getTypeOfSymbol(member).getCallSignatures().length > 0;
    return type.getProperties().some(isMethod);
  }

  #giving(returns: ShapeId): ShapeId {
    return this.#table.add({ kind: 'object', fields: [], calls: [{ parameters: [], returns }], producers: [] });
  }

  #present(name: string, type: ts.Type, use: MemberUse, depth: number): ShapeId {
    const [table, checker] = [this.#table, this.#checker];
    const [signature] = type.getCallSignatures();
    if (signature) return this.functionFor(name, signature, use.result, depth);
    if (this.#isSearchParams(type)) return this.#searchParams(use);
    if (type.getProperty('bodyUsed') && type.getProperty('status'))
      return table.add({ kind: 'builtin', name: 'Response', arguments: [record(table, [])] });
    if (checker.isTupleType(type)) {
      const used = Math.max(0, ...[...use.members.keys()].map(Number).filter(Number.isInteger)) + 1;
      const items = checker.getTypeArguments(type as ts.TupleTypeReference).slice(0, used);
      const itemOf = (item: ts.Type, at: number): Field => {
        const part = use.members.get(String(at)) ?? unused();
        const label = part.nodes.find(ts.isIdentifier)?.text ?? name;
        const shape = at > 0 && part.members.size > 0 ? this.#record(item, part, depth, true) : undefined;
        return { name: label, shape: shape ?? this.of(label, item, part, depth + 1) };
      };
      const fields = items.map(itemOf);
      const list = `[${fields.map((_, at) => `$${at}`).join(', ')}]`;
      return table.add({ kind: 'snippet', run: '(...items) => items', print: list, items: fields });
    }
    const item = checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
    if (item && this.hasBehaviour(item))
      return listOf(table, this.of(name, item, use.members.get('[]') ?? unused(), depth + 1));
    if (item || this.#isPrimitive(type)) return table.of(type);
    const isPicked = use.members.size > 0 && (!use.escapes || isFromLibrary(type.aliasSymbol ?? type.symbol));
    const isPlatform =
      type.symbol?.declarations?.some((node) => /\/typescript\/lib\/.*\.d\.ts$/.test(node.getSourceFile().fileName)) &&
      type.isClassOrInterface();
    return (isPicked && !isPlatform) || this.hasBehaviour(type) ? this.#record(type, use, depth) : table.of(type);
  }

  #record(
    type: ts.Type,
    use: MemberUse,
    depth: number,
    isMutation = type.getProperty('mutate') !== undefined,
  ): ShapeId {
    const table = this.#table;
    const members = [...use.members]
      .filter(([name]) => name !== '[]')
      .map(([name, member]) => {
        const symbol = type.getProperty(name);
        const declared = symbol
          ? this.#checker.getTypeOfSymbol(symbol)
          : (this.#typeOf(member) ?? type.getStringIndexType());
        return { name, declared, shape: this.of(name, declared, member, depth + 1) };
      });
    const has = (pattern: RegExp): boolean => members.some(({ name }) => pattern.test(name));
    const hasStatus = has(/^status$/) && type.getProperty('isError') !== undefined;
    const canFail = has(FAILED) || has(/^error$/) || hasStatus;
    if (!has(LOADING) && !has(SUCCEEDED) && !canFail)
      return record(
        table,
        members.map(({ name, shape }) => ({ name, shape })),
      );
    const inPhase = (phase: Phase): ShapeId =>
      record(
        table,
        members.map(({ name, declared, shape }): Field => {
          const absent = declared && this.#absent(declared);
          if (LOADING.test(name)) return { name, shape: constant(table, phase === 'loading') };
          if (FAILED.test(name)) return { name, shape: constant(table, phase === 'error') };
          if (SUCCEEDED.test(name)) return { name, shape: constant(table, phase === 'success') };
          if (name === 'status' && hasStatus)
            return { name, shape: constant(table, phase === 'loading' ? 'pending' : phase) };
          if (name === 'error')
            return { name, shape: phase === 'error' ? this.#error(declared) : (absent ?? constant(table, null)) };
          const isData = declared?.getNonNullableType().getCallSignatures().length === 0;
          return { name, shape: phase !== 'success' && isData ? (absent ?? shape) : shape };
        }),
      );
    const phases: Phase[] = [
      ...(isMutation ? (['idle'] as const) : []),
      'success',
      'loading',
      ...(canFail ? (['error'] as const) : []),
    ];
    return firstOf(table, phases.map(inPhase));
  }

  #error(declared: ts.Type | undefined): ShapeId {
    const message = literal('The request failed');
    const isText = declared && declared.getNonNullableType().flags & ts.TypeFlags.StringLike;
    return this.#table.add({ kind: 'constant', value: isText ? message : construct('Error', message) });
  }

  #searchParams(use: MemberUse): ShapeId {
    const reads = ['get', 'has', 'getAll'].flatMap((name) => use.members.get(name)?.result?.nodes ?? []);
    const keys = reads
      .filter(ts.isCallExpression)
      .flatMap(({ arguments: [key] }) => (key && ts.isStringLiteralLike(key) ? [key.text] : []));
    const fields = [...new Set(keys.length > 0 ? keys : ['page'])].map((name) => ({
      name,
      shape: STRING,
      isOptional: true,
      isUsed: true,
    }));
    const items = [{ name: 'query', shape: record(this.#table, fields) }];
    return this.#table.add({
      kind: 'snippet',
      run: '(query) => new URLSearchParams(query)',
      print: 'new URLSearchParams($0)',
      items,
    });
  }

  /** With no type, only what the code does with the value tells what it is. */
  #guess(name: string, use: MemberUse, depth: number): ShapeId {
    const table = this.#table;
    const expected = use.nodes
      .map((node) => (ts.isExpression(node) ? this.#checker.getContextualType(node) : undefined))
      .map((type) => type && this.#checker.getAwaitedType(type))
      .find(
        (type) =>
          type &&
          !(type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Never)) &&
          !/ReactNode/.test(this.#checker.typeToString(type)),
      );
    if (expected && use.members.size === 0) return this.of(name, expected, use, depth + 1);
    if (use.result || /^(on|set|handle)[A-Z]/.test(name)) return this.functionFor(name, undefined, use.result, depth);
    if ([...use.members.keys()].some((key) => LIST_METHODS.test(key))) {
      const item = use.members.get('[]') ?? unused();
      for (const callback of [...use.members.values()]
        .flatMap(({ result }) => result?.nodes ?? [])
        .filter(ts.isCallExpression)
        .flatMap(({ arguments: [first] }) => (first && ts.isArrowFunction(first) ? first.parameters.slice(0, 1) : [])))
        new MemberReader(this.#checker).follow(callback.name, item);
      return listOf(table, this.#guess(name, item, depth + 1));
    }
    const isText = [...use.members.keys()].some((key) => key in String.prototype);
    if (use.members.size > 0 && !isText) return this.#record(this.#checker.getAnyType(), use, depth);
    if (/^(is|has|can|show)[A-Z]/.test(name)) return BOOLEAN;
    return use.nodes.some(({ parent }) => /^([-*/%<>]|[<>]=)$/.test(operatorOf(parent) ?? '')) ? NUMBER : STRING;
  }

  #absent(type: ts.Type): ShapeId | undefined {
    const empty = (type.isUnion() ? type.types : []).find(
      ({ flags }) => flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined),
    );
    return empty && this.#table.of(empty);
  }

  #typeOf({ nodes: [node] }: MemberUse, isAwaited = true): ts.Type | undefined {
    const type = node && this.#checker.getTypeAtLocation(node);
    return type && isAwaited ? (this.#checker.getAwaitedType(type) ?? type) : type;
  }

  #isSearchParams(type: ts.Type): boolean {
    return type.getNonNullableType().symbol?.name.endsWith('URLSearchParams') ?? false;
  }

  #isPrimitive(type: ts.Type): boolean {
    const isObject = (part: ts.Type): boolean =>
      Boolean(part.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection | ts.TypeFlags.Any));
    return !(type.isUnion() ? type.types : [type]).some(isObject);
  }
}
