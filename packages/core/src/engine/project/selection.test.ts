import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shardOf } from '../../shared/shards.ts';

test('shards split the files exactly and evenly, whatever their order', () => {
  const weights = fc.dictionary(fc.stringMatching(/^[a-z]{1,5}\.ts$/), fc.integer({ min: 1, max: 500 }));
  fc.assert(
    fc.property(weights, fc.integer({ min: 1, max: 8 }), fc.nat(), (weightByFile, count, offset) => {
      const files = Object.keys(weightByFile);
      const weightOf = (file: string) => weightByFile[file]!;
      const split = (given: string[]) =>
        Array.from({ length: count }, (_, at) => shardOf(given, { index: at + 1, count }, weightOf, offset).sort());
      const shards = split(files);
      const loads = shards.map((shard) => shard.reduce((sum, file) => sum + weightOf(file), 0));

      expect(shards.flat().sort()).toEqual(files.toSorted());
      expect(split(files.toReversed())).toEqual(shards);
      expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(Math.max(0, ...files.map(weightOf)));
    }),
    { seed: 1 },
  );
});

test.each([
  [0, 2],
  [3, 2],
  [1.5, 2],
])('refuses shard %d/%d', (index, count) => {
  expect(() => shardOf(['a.ts'], { index, count }, () => 1)).toThrow(`There is no shard ${index}/${count}`);
});
