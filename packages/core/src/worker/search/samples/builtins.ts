import type { BuiltinType } from '../../../shared/builtin-types.ts';
import type { Field } from '../../../shared/field.ts';
import {
  call,
  construct,
  free,
  get,
  globalName,
  literal,
  object,
  type Expr,
  type Primitive,
} from '../../../shared/program.ts';
import { numbersFor } from './by-name.ts';
import { BYTES, DATES, FAILURE, URLS } from './scalars.ts';

export interface BuiltinKit {
  /** The slot's name. */
  name: string;
  /** One of these, of which the first is the most typical. */
  choose<T>(items: readonly T[]): T;
  /** Likewise, as a literal that can be varied. `name` is the role that it plays, if not the slot's. */
  sample(candidates: readonly Primitive[], name?: string): Expr;
  /** A value of the type's `index`th argument. */
  argument(index: number, name?: string): Expr;
  listOf(make: () => Expr): Expr;
  item(index: number): Field;
}

type Build = ((kit: BuiltinKit) => Expr) | undefined;

/** Binary data mostly comes in whole keys, words and blocks. */
const BLOCK_LENGTHS = [8, 12, 16, 16, 24, 32, 32, 32, 64, 150];
const MAX_COUNTING_LENGTH = 5000;

/** A typed array of 1, 2, 3 and so on, whose length the search can vary like any number. */
function counting(type: string, length: number): Expr {
  const print = `${type}.from({ length: $0 }, (_, index) => index + 1)`;
  const run = `($0) => { if (!Number.isInteger($0) || $0 < 0 || $0 > ${MAX_COUNTING_LENGTH}) throw 'no length'; return ${print}; }`;
  return { kind: 'snippet', run, print, items: [free(length)] };
}

const pair = (key: Expr, value: Expr): Expr => ({ kind: 'array', isTuple: true, items: [key, value] });
const list = (kit: BuiltinKit): Expr => ({ ...kit.listOf(() => kit.argument(0)), item: kit.item(0) }) as Expr;
const bytes = (kit: BuiltinKit): Expr => kit.listOf(() => kit.sample(BYTES));
const typed =
  (name: string): Build =>
  (kit) => {
    if (name.startsWith('Float'))
      return construct(
        name,
        kit.listOf(() => kit.sample(numbersFor(kit.name))),
      );
    return kit.choose([false, false, false, false, true])
      ? counting(name, kit.choose(BLOCK_LENGTHS))
      : construct(name, bytes(kit));
  };
const error =
  (name: string): Build =>
  () =>
    construct(name, literal(FAILURE));
const map: Build = (kit) =>
  construct(
    'Map',
    kit.listOf(() => pair(kit.argument(0, 'key'), kit.argument(1))),
  );
const set: Build = (kit) => construct('Set', list(kit));
const iterator: Build = (kit) => call(get(list(kit), 'values'));
const promise: Build = (kit) => call(get(globalName('Promise'), 'resolve'), kit.argument(0));
const json = (kit: BuiltinKit): Expr => call(get(globalName('JSON'), 'stringify'), kit.argument(0));

/** How to make each built-in type. No value can be built for one with no builder. */
export const BUILTINS: Record<BuiltinType, Build> = {
  Date: (kit) => construct('Date', { ...kit.sample(DATES), isFree: false } as Expr),
  RegExp: (kit) => ({
    kind: 'regexp',
    source: kit.choose(['\\d+', 'a', '^[a-z]+$', '\\s']),
    flags: kit.choose(['', '', 'g']),
    items: [],
  }),
  Error: error('Error'),
  TypeError: error('TypeError'),
  RangeError: error('RangeError'),
  Map: map,
  ReadonlyMap: map,
  Set: set,
  ReadonlySet: set,
  WeakMap: () => construct('WeakMap'),
  WeakSet: () => construct('WeakSet'),
  Promise: promise,
  PromiseLike: promise,
  Iterator: iterator,
  IterableIterator: iterator,
  Generator: undefined,
  AsyncGenerator: undefined,
  AsyncIterator: undefined,
  AsyncIterableIterator: undefined,
  AsyncIterable: (kit) => ({ kind: 'stream', items: [list(kit)] }),
  Function: (kit) => ({ kind: 'function', parameters: [], items: [kit.sample(numbersFor(kit.name))] }),
  Object: (kit) => object([['a', kit.argument(0)]]),
  Number: (kit) => kit.sample(numbersFor(kit.name)),
  String: () => free('hello'),
  Boolean: (kit) => literal(kit.choose([true, false])),
  Buffer: (kit) => call(get(globalName('Buffer'), 'from'), kit.choose([true, false]) ? free('hello') : bytes(kit)),
  ArrayBuffer: (kit) => get(construct('Uint8Array', bytes(kit)), 'buffer'),
  DataView: (kit) => construct('DataView', get(construct('Uint8Array', bytes(kit)), 'buffer')),
  ArrayBufferView: typed('Uint8Array'),
  Uint8Array: typed('Uint8Array'),
  Uint8ClampedArray: typed('Uint8ClampedArray'),
  Int8Array: typed('Int8Array'),
  Uint16Array: typed('Uint16Array'),
  Int16Array: typed('Int16Array'),
  Uint32Array: typed('Uint32Array'),
  Int32Array: typed('Int32Array'),
  Float32Array: typed('Float32Array'),
  Float64Array: typed('Float64Array'),
  URL: (kit) => construct('URL', kit.sample(URLS)),
  URLSearchParams: () => construct('URLSearchParams', free('page=2&sort=name')),
  Headers: () => construct('Headers', object([['accept', free('application/json')]])),
  AbortController: () => construct('AbortController'),
  AbortSignal: (kit) =>
    kit.choose([false, false, true])
      ? call(get(globalName('AbortSignal'), 'abort'))
      : get(construct('AbortController'), 'signal'),
  JSON: json,
  Response(kit) {
    const status = kit.choose([200, 200, 200, 201, 400, 401, 404, 429, 500]);
    return construct('Response', json(kit), object([['status', free(status)]]));
  },
};
