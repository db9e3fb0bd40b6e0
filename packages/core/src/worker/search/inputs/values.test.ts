import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ANY, NEVER, NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field } from '../../../shared/field.ts';
import { Evaluator } from '../run/evaluate.ts';
import { anySeed, generatorsFor, SHAPES } from '../test-support.ts';
import { UNBUILDABLE } from './context.ts';

function valueFor(seed: number, slot: Field, isPlain = false): unknown {
  const expr = generatorsFor(seed).values.for(slot, { scope: [], flavour: 'number', depth: 0, isPlain });
  return new Evaluator({ modules: new Map(), dirty: new Set() }).value(expr);
}

const isNumber = (value: unknown) => typeof value === 'number';
const isSize = (value: unknown) => value === 'small' || value === 'large';
const listOf = (isItem: (item: never) => boolean) => (value: unknown) =>
  Array.isArray(value) && (value as never[]).every(isItem);
const isItem = ({ name, price, size = 'small', isGift = true, ...rest }: Record<string, unknown>) =>
  typeof name === 'string' &&
  isNumber(price) &&
  isSize(size) &&
  typeof isGift === 'boolean' &&
  Object.keys(rest).length === 0;
const isTree = ({ value, children }: Record<string, unknown>): boolean => isNumber(value) && listOf(isTree)(children);
const isPair = (value: unknown[]) => value.length === 2 && typeof value[0] === 'string' && isNumber(value[1]);

test.each<[string, number, (value: never) => boolean]>([
  ['a union of constants', SHAPES.SIZE, isSize],
  ['a list of numbers', SHAPES.NUMBERS, listOf(isNumber)],
  ['a tuple', SHAPES.PAIR, isPair],
  ['a list of objects with optional fields', SHAPES.ITEMS, listOf(isItem)],
  ['a recursive type', SHAPES.TREE, isTree],
])('a value for %s has that type', (_, shape, hasType) => {
  fc.assert(
    fc.property(anySeed, fc.boolean(), (seed, isPlain) => {
      expect(valueFor(seed, { name: 'input', shape }, isPlain)).toSatisfy((value) => hasType(value as never));
    }),
    { seed: 1 },
  );
});

test('a plain value follows its name, and has nothing optional', () => {
  fc.assert(
    fc.property(anySeed, (seed) => {
      expect(valueFor(seed, { name: 'userEmail', shape: STRING }, true)).toMatch(/^\w+@example\.\w+$/);
      expect(valueFor(seed, { name: 'birth_year', shape: NUMBER }, true)).toBeGreaterThanOrEqual(1900);
      expect(Object.keys(valueFor(seed, { name: 'item', shape: SHAPES.ITEM }, true)!)).toEqual(['name', 'price']);
    }),
    { seed: 1 },
  );
});

test("the file's own constants, and the numbers next to them, are tried", () => {
  const sample = (shape: number) => Array.from({ length: 300 }, (_, seed) => valueFor(seed, { name: 'x', shape }));

  expect(sample(NUMBER)).toEqual(expect.arrayContaining([99, 100, 101]));
  expect(sample(STRING)).toContain('SAVE10');
});

test('an untyped slot gets values of every common type', () => {
  const types = Array.from({ length: 300 }, (_, seed) => typeof valueFor(seed, { name: 'x', shape: ANY }));

  expect(types).toEqual(expect.arrayContaining(['number', 'string', 'boolean', 'undefined', 'object', 'function']));
});

test('no value is made up for `never`', () => {
  expect(() => valueFor(1, { name: 'x', shape: NEVER })).toThrow(UNBUILDABLE);
});
