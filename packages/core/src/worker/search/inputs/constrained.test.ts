import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Constraints } from '../../../shared/constraints.ts';
import { NUMBER, STRING } from '../../../shared/facts.ts';
import { boundsOf, numbersIn, satisfies, stringsIn, violationsOf } from './constrained.ts';

const anyName = fc.constantFrom('title', 'email', 'price', 'x', 'userId');
const ranges = fc
  .tuple(fc.integer({ min: -500, max: 500 }), fc.nat(100), fc.boolean())
  .map(([min, width, isInteger]): Constraints => ({ min, max: min + width, isInteger }));
const lengths = fc
  .tuple(fc.nat(60), fc.integer({ min: 4, max: 40 }), fc.constantFrom(undefined, 'sk_'))
  .map(([minLength, width, startsWith]): Constraints => ({ minLength, maxLength: minLength + width, startsWith }));

test.each([
  ['numbers', NUMBER, ranges, numbersIn],
  ['strings', STRING, lengths, stringsIn],
])('valid %s and bounds keep their rules, and violations break them', (_, shape, rules, valuesIn) => {
  fc.assert(
    fc.property(anyName, rules, (name, constraints) => {
      const field = { name, shape, constraints };
      const valid = valuesIn(field);
      const isValid = ({ value }: { value: unknown }) => satisfies(value as string, constraints);

      expect(valid.filter((value) => !isValid({ value }))).toEqual([]);
      expect(boundsOf(field, valid[0]).filter((bound) => !isValid(bound))).toEqual([]);
      expect(violationsOf(field, valid[0]).length).toBeGreaterThan(0);
      expect(violationsOf(field, valid[0]).filter(isValid)).toEqual([]);
    }),
    { seed: 1 },
  );
});
