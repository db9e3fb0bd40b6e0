import { call, construct, free, get, globalName, literal, object, type Expr } from '../../../shared/program.ts';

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
  { kind: 'snippet', run: '() => new Array(2)', print: 'new Array(2)', items: [] },
  object([
    ['0', free('a')],
    ['length', free(1)],
  ]),
  construct('WeakMap'),
  construct('WeakSet'),
  { kind: 'snippet', run: '() => new (class Point {})()', print: 'new (class Point {})()', items: [] },
];
