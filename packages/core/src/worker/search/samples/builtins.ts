import type { BuiltinType } from '../../../shared/builtin-types.ts';
import { call, construct, free, get, globalName, literal, object, type Expr } from '../../../shared/program.ts';
import { numbersFor } from './by-name.ts';
import type { Build, BuiltinKit } from './kit.ts';
import { BYTES, DATES, FAILURE } from './scalars.ts';
import { snippet, WEB } from './web.ts';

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
const bytes = (kit: BuiltinKit): Expr => kit.listOf(() => kit.sample(BYTES));
/** Code that decodes bytes wants text in them. */
const readsText = ({ vocabulary: { calls = [] } }: BuiltinKit): boolean =>
  calls.some((name) => /^(Text(En|De)coder(Stream)?|fromCharCode|charCodeAt)$/.test(name));
const typed =
  (name: string): Build =>
  (kit) => {
    if (name.startsWith('Float'))
      return construct(
        name,
        kit.listOf(() => kit.sample(numbersFor(kit.name))),
      );
    if (name.startsWith('Big'))
      return construct(
        name,
        kit.listOf(() => kit.sample(BYTES.map(BigInt))),
      );
    if (name === 'Uint8Array' && readsText(kit) && kit.choose([true, false]))
      return call(get(construct('TextEncoder'), 'encode'), kit.text('data'));
    return kit.choose([false, false, false, false, true])
      ? counting(name, kit.choose(BLOCK_LENGTHS))
      : construct(name, bytes(kit));
  };
const stream: Build = (kit) => ({ kind: 'stream', items: [kit.list()] });
const error =
  (name: string): Build =>
  () =>
    construct(name, literal(FAILURE));
const map: Build = (kit) =>
  construct(
    'Map',
    kit.listOf(() => pair(kit.argument(0, 'key'), kit.argument(1))),
  );
const set: Build = (kit) => construct('Set', kit.list());
const iterator: Build = (kit) => call(get(kit.list(), 'values'));
/** One that takes a while shows what code does meanwhile, such as wait, queue or give up. */
export const later = (value: Expr, ms: number): Expr =>
  snippet('new Promise((resolve) => setTimeout(() => resolve($0), $1))', value, free(ms));
const promise: Build = (kit) => call(get(globalName('Promise'), 'resolve'), kit.argument(0));

/** How to make each built-in type. */
export const BUILTINS: Record<BuiltinType, Build> = {
  ...WEB,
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
  IteratorObject: iterator,
  Generator: (kit) => snippet('(function* () { yield* $0; })()', kit.list()),
  AsyncGenerator: stream,
  AsyncIterator: stream,
  AsyncIteratorObject: stream,
  AsyncIterableIterator: stream,
  AsyncIterable: stream,
  TemplateStringsArray: (kit) =>
    snippet('Object.assign([$0, $1], { raw: [$0, $1] })', kit.text('text'), kit.sample(['!', '', '\n  next\n'])),
  Function: (kit) => ({ kind: 'function', parameters: [], items: [kit.sample(numbersFor(kit.name))] }),
  Object: (kit) => object([['name', kit.text('name')]]),
  Number: (kit) => kit.sample(numbersFor(kit.name)),
  String: () => free('hello'),
  Boolean: (kit) => literal(kit.choose([true, false])),
  Buffer: (kit) => call(get(globalName('Buffer'), 'from'), kit.choose([true, false]) ? kit.text('data') : bytes(kit)),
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
  BigInt64Array: typed('BigInt64Array'),
  BigUint64Array: typed('BigUint64Array'),
  JSON: (kit) => call(get(globalName('JSON'), 'stringify'), kit.argument(0)),
};
