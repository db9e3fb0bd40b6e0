import { expect, test } from 'vitest';
import { jestDialect, type JestStyle } from './dialect.ts';

const dialectOf = (style?: Partial<JestStyle>) =>
  jestDialect({ testFile: '/p/a.test.ts', usesGlobals: true, isEsm: false, isCommonJs: false, ...style });

test.each([
  ['vi.useFakeTimers();', 'jest.useFakeTimers();'],
  ["expect(say()).toBe('vi.fn()'); // vi.fn()", "expect(say()).toBe('vi.fn()'); // vi.fn()"],
  ['expect(f).not.toHaveBeenCalledOnce();', 'expect(f).not.toHaveBeenCalledTimes(1);'],
  [
    'expect(f).toHaveBeenCalledExactlyOnceWith(1);',
    'expect(f).toHaveBeenCalledTimes(1);\nexpect(f).toHaveBeenCalledWith(1);',
  ],
  [
    "expect(f).toThrowError(new RangeError('no'));",
    "expect(f).toThrow(expect.objectContaining({ name: 'RangeError', message: 'no' }));",
  ],
  ["vi.stubEnv('MODE', 'a');", "stubEnv('MODE', 'a');"],
])('translates %s', (code, translation) => {
  expect(dialectOf().translate(code, [])).toEqual({ code: translation });
});

test.each([
  ["expect(x).toBeTypeOf('string');", 'toBeTypeOf'],
  ['vi.waitFor(f);', 'vi.waitFor'],
  ["expect(f).toThrow(new Error('no', { cause }));", 'a comparison of whole errors'],
])('has no equal of %s', (code, lack) => {
  expect(dialectOf().translate(code, []).lacks).toBe(lack);
});

test('a mock factory reaches its mocks late, by names that Jest allows', () => {
  const code = "vi.mock('./db', () => ({ default: saveMock }));\nsaveMock.mockReturnValue(1);";
  expect(dialectOf().translate(code, ['saveMock']).code).toBe(
    "jest.mock('./db', () => ({ __esModule: true, default: (...args: unknown[]) => mockSave(...args) }));\nmockSave.mockReturnValue(1);",
  );
  expect(dialectOf({ isEsm: true }).translate(code, ['saveMock']).lacks).toBe('a module mock in an ES module');
});

test('imports only the names in use, and none where they are globals', () => {
  const used = new Set(['it', 'jest', 'other']);
  expect(dialectOf().importsFor(used)).toEqual([]);
  expect(dialectOf({ usesGlobals: false }).importsFor(used)).toEqual(
    ['it', 'jest'].map((name) => ({ specifier: '@jest/globals', name, local: name })),
  );
});
