import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Snapshotter } from '../runtime/snapshotter.ts';
import { partsBetween } from './differences.ts';
import { wholeSnapshotOf } from './whole-snapshot.ts';

const pathsBetween = (before: unknown, after: unknown) =>
  partsBetween(wholeSnapshotOf(before, new Snapshotter({})), wholeSnapshotOf(after, new Snapshotter({})), []).map(
    ({ path }) => path,
  );

const record = fc.dictionary(
  fc.stringMatching(/^[a-z]{1,3}$/),
  fc.oneof(fc.integer(), fc.string(), fc.array(fc.double())),
  { maxKeys: 6 },
);

test('the order of keys is no difference, in an object, a Map or JSON text', () => {
  fc.assert(
    fc.property(record, (value) => {
      const entries = Object.entries(value);
      const reversed = Object.fromEntries(entries.toReversed());
      expect(pathsBetween(value, reversed)).toEqual([]);
      expect(pathsBetween(new Map(entries), new Map(entries.toReversed()))).toEqual([]);
      expect(pathsBetween(JSON.stringify(value), JSON.stringify(reversed))).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('a changed field is found at its path', () => {
  fc.assert(
    fc.property(record, fc.integer(), (value, count) => {
      expect(pathsBetween({ ...value, count: [count] }, { ...value, count: [count + 1] })).toEqual([['count', 0]]);
    }),
    { seed: 1 },
  );
});

test('summing in another order is no difference', () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0.001, max: 1e9, noNaN: true })), (values) => {
      const sum = (each: number[]) => each.reduce((a, b) => a + b, 0);
      expect(pathsBetween(sum(values), sum(values.toReversed()))).toEqual([]);
    }),
    { seed: 1 },
  );
});
