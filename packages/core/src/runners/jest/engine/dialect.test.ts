import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import type { DialectRequest } from '../../../engine/seams/test-runner.ts';
import type { JestConfig } from './config.ts';
import { jestDialect, jestDialectFor, type JestStyle } from './dialect.ts';

const dialectOf = (style?: Partial<JestStyle>) =>
  jestDialect({
    testFile: '/p/a.test.ts',
    usesGlobals: true,
    isEsm: false,
    isCommonJs: false,
    version: '30.0.0',
    ...style,
  });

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
  ["vi.stubEnv('DEV', false);", "stubEnv('DEV', '');"],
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
});

test("an ES module is mocked in place, and in part only if it is one of Node's", () => {
  const translate = (code: string) => dialectOf({ isEsm: true }).translate(code, ['saveMock']);
  const partOf = (name: string) =>
    translate(`vi.mock('${name}', async (importOriginal) => ({ ...Object(await importOriginal()), a: saveMock }));`);
  expect(translate("vi.mock('./db', () => ({ default: saveMock }));")).toEqual({
    code: "jest.unstable_mockModule('./db', () => ({ default: saveMock }));",
  });
  expect(partOf('fs')).toEqual({
    code: "jest.unstable_mockModule('fs', () => ({ ...jest.requireActual<object>('fs'), a: saveMock }));",
  });
  expect(partOf('./db').lacks).toBe('a partial mock of an ES module');
});

test.each([
  ['26.6.3', 'vi.useFakeTimers();', "jest.useFakeTimers('modern');"],
  ['27.5.1', 'vi.useFakeTimers({ now: day });', "jest.useFakeTimers('modern');\njest.setSystemTime(day);"],
  ['27.5.1', 'vi.setSystemTime(day);', "jest.useFakeTimers('modern');\njest.setSystemTime(day);"],
  ['28.0.0', 'vi.useFakeTimers({ now: day });', 'jest.useFakeTimers({ now: day });'],
  ['29.4.3', 'await vi.advanceTimersByTimeAsync(5);', 'jest.advanceTimersByTime(5);'],
  ['29.10.0', 'await vi.advanceTimersByTimeAsync(5);', 'await jest.advanceTimersByTimeAsync(5);'],
])('for Jest %s, translates %s', (version, code, translation) => {
  expect(dialectOf({ version }).translate(code, [])).toEqual({ code: translation });
});

test('imports only the names in use, and none where they are globals', () => {
  const used = new Set(['it', 'jest', 'other']);
  expect(dialectOf().importsFor(used)).toEqual([]);
  expect(dialectOf({ usesGlobals: false }).importsFor(used)).toEqual(
    ['it', 'jest'].map((name) => ({ specifier: '@jest/globals', name, local: name })),
  );
});

test.each([
  [undefined, 1],
  [['node'], 1],
  [['node', 'jest'], 0],
  [['*'], 0],
])('with @types/jest installed and `types` as %j, `it` takes %i imports', (types, count) => {
  const root = mkdtempSync(`${tmpdir()}/testwright-jest-`);
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(`${root}/node_modules/@types/jest`, { recursive: true });
  writeFileSync(`${root}/node_modules/@types/jest/package.json`, '{}');
  const config = { hasGlobals: true, isEsm: false, version: '30.0.0' } as JestConfig;
  const request = { testFile: `${root}/a.test.ts`, tests: [], compilerOptions: { types } } as unknown as DialectRequest;
  expect(jestDialectFor(config, request).importsFor(new Set(['it']))).toHaveLength(count);
});

test.each([
  ['27.5.1', 'jest.fn<any, any[]>();'],
  ['28.0.0', 'jest.fn<(...args: any[]) => any>();'],
])('a mock of @jest/globals %s gets the type arguments that it takes', (version, code) => {
  const dialect = jestDialect({ testFile: '/a.test.ts', isEsm: true, version, usesGlobals: false, isCommonJs: false });
  expect(dialect.translate('vi.fn();', []).code).toBe(code);
});
