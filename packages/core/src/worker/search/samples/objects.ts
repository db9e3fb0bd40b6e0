import { NEVER } from '../../../shared/facts.ts';
import {
  call,
  construct,
  free,
  get,
  globalName,
  literal,
  object,
  type Expr,
  type Program,
} from '../../../shared/program.ts';

/** A value for each result of `typeof`. */
export const SAMPLE_OF_TYPE: Record<string, () => Expr> = {
  number: () => free(1),
  string: () => free('abc'),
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
  construct('WeakMap'),
  construct('WeakSet'),
  { kind: 'snippet', run: '() => new (class Point {})()', print: 'new (class Point {})()', items: [] },
];

/** Data with some of everything, for code that copies, compares or tracks whatever it is given. */
export function nestedData(number: (name: string) => Expr): Expr {
  const list = (...items: Expr[]): Expr => ({ kind: 'array', items });
  const record = (): Expr => object([['count', number('count')]]);
  const entries: [string, Expr][] = [
    ['id', number('id')],
    ['list', list(number('value'), number('value'))],
    ['inner', record()],
    ['rows', list(record())],
    ['map', construct('Map', list({ kind: 'array', isTuple: true, items: [literal('a'), record()] }))],
    ['set', construct('Set', list(number('value')))],
  ];
  // The slot marks an entry as one that shrinking may drop, and no value can be built for it.
  return object(
    entries.map(([name, value]) => [name, value.slot ? value : { ...value, slot: { name, shape: NEVER } }]),
  );
}

const editsOf = (...edits: string[]): { run: string; print: string }[] =>
  edits.map((edit) => ({ run: `($0, $1) => void (${edit})`, print: `void (${edit})` }));

/** What a callback may do to its argument `$0`, given a number `$1`. The nested edits use the keys of `nestedData`. */
export const EDITS: Partial<Record<Program['flavour'], ReturnType<typeof editsOf>>> = {
  object: editsOf('$0.id = $1'),
  nested: editsOf(
    '$0.id = $1',
    '$0.inner.count = $1',
    '$0.inner = { count: $1 }',
    '$0.rows[0].count = $1',
    '$0.rows.push($0.inner)',
    '$0.list.push($1)',
    '$0.list.pop()',
    '$0.list[0] = $1',
    '$0.list.length = 0',
    "Reflect.deleteProperty($0, 'id')",
    "$0.map.set('b', { count: $1 })",
    '$0.map.forEach((row) => (row.count = $1))',
    "$0.map.delete('a')",
    '$0.map.clear()',
    '$0.set.add($1)',
    '$0.set.delete($1)',
    '$0.set.clear()',
    'Object.assign($0, { extra: $1 })',
  ),
  any: editsOf('$0.a = $1', '$0.push($1)', '$0[0] = $1'),
};
