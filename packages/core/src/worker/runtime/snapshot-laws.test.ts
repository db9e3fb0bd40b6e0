import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differenceFrom, masked, Snapshotter } from './snapshotter.ts';

const capture = (value: unknown) => new Snapshotter({}).capture(value);
const anything = fc.anything({
  maxDepth: 3,
  withBigInt: true,
  withDate: true,
  withMap: true,
  withSet: true,
  withTypedArray: true,
});
const record = fc.dictionary(fc.stringMatching(/^[a-z]{1,3}$/), fc.integer(), { minKeys: 2, maxKeys: 6 });

test('a snapshot accepts the value that it was taken of, and a copy', () => {
  fc.assert(
    fc.property(anything, (value) => {
      expect(differenceFrom(capture(value), value)).toBeUndefined();
      expect(differenceFrom(capture(value), structuredClone(value))).toBeUndefined();
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a snapshot of a float accepts rounding error, but not a change of one percent', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e6 }), (whole) => {
      const value = whole * Math.PI;

      expect(differenceFrom(capture(value), value * (1 + 1e-14))).toBeUndefined();
      expect(differenceFrom(capture(value), value * 1.01)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('a change is found at its path, unless that very path is masked', () => {
  fc.assert(
    fc.property(record, (value) => {
      const [key, otherKey] = Object.keys(value) as [string, string];
      const snapshot = capture([value]);
      const changed = [{ ...value, [key]: value[key]! + 1 }];

      expect(differenceFrom(snapshot, changed)).toEqual([0, key]);
      expect(differenceFrom(masked(snapshot, [0, key])!, changed)).toBeUndefined();
      expect(differenceFrom(masked(snapshot, [0, otherKey])!, changed)).toEqual([0, key]);
    }),
    { seed: 1 },
  );
});
