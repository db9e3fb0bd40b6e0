import { expect, test } from 'vitest';
import { NO_STEPS, type TestCase, type TestSteps } from '../../shared/test-case.ts';
import { fold } from './fold.ts';
import { printTest } from './print-test.ts';

const ROWS = [
  ["'kg'", "'$&'", "'a'"],
  ["'lb'", "'$&'", "'b'"],
  ["'oz'", "'$&'", "'c'"],
];

const stepsWith = ([unit, size, expected]: string[]): TestSteps => ({
  ...NO_STEPS,
  fixtures: [{ kind: 'random', value: 0.5 }],
  assertions: [`expect(label(${unit}, ${size})).toBe(${expected});`],
});

function testOf(codes: string[], type = 'literal'): TestCase {
  const [unit, size, expected] = codes as [string, string, string];
  const cells = [
    { name: 'unit', type, code: unit },
    { name: 'size', type: 'string', code: size },
    { name: 'expected', type: 'any', code: expected },
  ];
  return {
    ...stepsWith(codes),
    titles: ['label'],
    name: unit,
    needsMocks: unit === "'oz'",
    row: { outcome: 'returns $expected', cells, stepsWith },
  };
}

const TESTS = ROWS.map((row) => testOf(row));

test('a table has a column for each value that varies, and keeps the others in its body', () => {
  expect(fold(TESTS, true).map((each) => printTest(each, 'it'))).toEqual([
    `it.each([
{ unit: 'kg', expected: 'a' },
{ unit: 'lb', expected: 'b' },
{ unit: 'oz', expected: 'c' },
] as const)('returns $expected when unit is $unit', ({ unit, expected }) => {
vi.spyOn(Math, 'random').mockReturnValue(0.5);

expect(label(unit, '$&')).toBe(expected);
});`,
  ]);
});

test('a table needs the mocks if any row does', () => {
  expect(fold(TESTS, true)).toMatchObject([{ needsMocks: true }]);
});

test('JavaScript gets no type syntax', () => {
  expect(fold(TESTS, false)).toMatchObject([{ table: { isConstant: false } }]);
});

test('rows of different types, or of different blocks, stay tests of their own', () => {
  const mixed = TESTS.with(0, testOf(ROWS[0]!, 'string'));
  const apart = TESTS.with(0, { ...TESTS[0]!, titles: ['other'] });

  expect(fold(mixed, true)).toEqual(mixed);
  expect(fold(apart, true)).toEqual(apart);
});
