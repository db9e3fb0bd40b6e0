import { call, construct, free, get, globalName, literal, object, type Expr } from '../../../shared/program.ts';
import { snippet } from './web.ts';

/** A value for each result of `typeof`. */
export const SAMPLE_OF_TYPE: Record<string, () => Expr> = {
  number: () => free(1),
  string: () => free('hello'),
  boolean: () => literal(true),
  undefined: () => literal(undefined),
  bigint: () => free(1n),
  object: () => object([]),
  function: () => ({ kind: 'function', parameters: [], items: [] }),
};

/** Values that run-time type checks, such as `isPlainObject`, exist to tell apart. */
export const UNUSUAL_VALUES: Expr[] = [
  call(get(globalName('Object'), 'create'), literal(null)),
  call(get(globalName('Object'), 'create'), object([])),
  call(globalName('Symbol'), literal('id')),
  free(Number.NaN),
  snippet('new Array(2)'),
  object([
    ['0', free('a')],
    ['length', free(1)],
  ]),
  construct('WeakMap'),
  construct('WeakSet'),
  { kind: 'snippet', run: '() => new (class Point {})()', print: 'new (class Point {})()', items: [] },
];

const parsed = (json: string): Expr => call(get(globalName('JSON'), 'parse'), literal(json));

/** By a word that code uses when it looks out for them. */
export const SPECIAL_VALUES: Record<string, Expr[]> = {
  bigint: [free(10n)],
  symbol: [call(globalName('Symbol'), literal('id'))],
  Infinity: [Infinity, -Infinity, Number.NaN, -0].map((value) => free(value, true)),
  Number: [construct('Number', free(3))],
  String: [construct('String', free('hello'))],
  Boolean: [construct('Boolean', literal(true))],
  ['__proto__']: [parsed('{"__proto__":{"isAdmin":true}}')],
  ['constructor']: [object([['constructor', object([['isAdmin', literal(true)]])]])],
  circular: [
    snippet('((node) => Object.assign(node, { self: node }))({ id: 1 })'),
    snippet('((shared) => [shared, shared])({ id: 1 })'),
  ],
};
