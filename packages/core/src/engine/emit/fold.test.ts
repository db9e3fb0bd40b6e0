import { expect, test } from 'vitest';
import { holeFor } from '../gate/candidate.ts';
import { fold } from './fold.ts';

const candidateOf = ([unit, size, expected], type = 'literal') => ({
  author: 'search',
  titles: ['label'],
  name: unit,
  code: `it(${unit})`,
  claims: [],
  row: {
    outcome: 'returns $expected',
    body: `expect(label({ unit: ${holeFor(0)} }, ${holeFor(1)})).toBe(${holeFor(2)});`,
    cells: [
      { name: 'unit', type, code: unit },
      { name: 'size', type: 'string', code: size },
      { name: 'expected', type: 'any', code: expected },
    ],
  },
});
const ROWS = [
  ["'kg'", "'$&'", "'a'"],
  ["'lb'", "'$&'", "'b'"],
  ["'oz'", "'$&'", "'c'"],
];

test('a table has a column for each value that varies, and keeps the others as text in its body', () => {
  const [table, ...others] = fold(
    ROWS.map((row) => candidateOf(row)),
    'it',
    true,
  );

  expect(others).toEqual([]);
  expect(table.code).toContain("{ unit: 'lb', expected: 'b' },");
  expect(table.code).toContain("] as const)('returns $expected for $unit', ({ unit, expected }) => {");
  expect(table.code).toContain("expect(label({ unit }, '$&')).toBe(expected);");
});

test('JavaScript gets no type syntax', () => {
  expect(
    fold(
      ROWS.map((row) => candidateOf(row)),
      'it',
      false,
    )[0].code,
  ).not.toContain('as const');
});

test('rows of different types stay tests of their own', () => {
  const candidates = ROWS.map((row, index) => candidateOf(row, index === 0 ? 'string' : 'literal'));

  expect(fold(candidates, 'it', true)).toEqual(candidates);
});
