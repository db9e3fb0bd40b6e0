import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Snapshotter } from '../runtime/snapshotter.ts';
import { partsBetween } from './differences.ts';
import { wholeSnapshotOf } from './whole-snapshot.ts';

const capture = (value: unknown) => wholeSnapshotOf(value, new Snapshotter({}));
const pathsBetween = (before: unknown, after: unknown) =>
  partsBetween(capture(before), capture(after), []).map(({ path }) => path.join('.'));

class Row {
  id: number;
  constructor(id: number) {
    this.id = id;
  }
}
class Refusal extends Error {}
const ids = (last: number): number[] => [...Array.from({ length: 999 }, (_, at) => at), last];
const nested = (depth: number, leaf: unknown): unknown => (depth === 0 ? leaf : [nested(depth - 1, leaf)]);

test.each<[string, (n: number) => unknown, string]>([
  ["an error's field", (status) => Object.assign(new Error('No'), { status }), 'status'],
  ["an error's cause", (n) => new Error('No', { cause: new Error(`${n}`) }), 'cause.message'],
  ["an error's class", (n) => (n === 1 ? new Refusal('No') : new Error('No')), 'constructor.name'],
  ['the middle of a long text', (n) => `${'a'.repeat(5000)}${n}${'a'.repeat(5000)}`, ''],
  ['the last of many instances', (n) => ids(n).map((id) => new Row(id)), '999.id'],
  ['the last of many keys', (n) => Object.fromEntries(ids(n).map((id, at) => [`k${at}`, id])), 'k999'],
  ['the last of many entries', (n) => new Map(ids(n).entries()), ''],
  ['the last of many bytes', (n) => new Uint8Array(ids(n)).buffer, '999'],
  ['a deep value', (n) => nested(20, n), Array.from({ length: 20 }, () => 0).join('.')],
  ['a header', (n) => new Headers({ age: `${n}` }), '0.1'],
])('sees a change in %s, and none without one', (_, make, path) => {
  expect([pathsBetween(make(1), make(2)), pathsBetween(make(1), make(1))]).toEqual([[path], []]);
});

test('text that quotes probes is no difference', () => {
  expect(pathsBetween(['__tw.pass(...).id is not a function'], ['user.id is not a function'])).toEqual([]);
});

test('a value equals its copy', () => {
  const anything = fc.anything({ withMap: true, withSet: true, withDate: true, withTypedArray: true });
  fc.assert(
    fc.property(fc.clone(anything, 2), ([value, copy]) => void expect(pathsBetween(value, copy)).toEqual([])),
    { seed: 1 },
  );
});

test('a graph in which all is linked to all is cut short', () => {
  const nodes = Array.from({ length: 30 }, () => ({ links: [] as unknown[] }));
  for (const node of nodes) node.links = [...nodes];
  expect(JSON.stringify(capture(nodes)).length).toBeLessThan(200_000);
});
