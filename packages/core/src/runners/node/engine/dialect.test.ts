import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { expect, test } from 'vitest';
import { nodeDialect } from './dialect.ts';

const translate = (code: string) => nodeDialect('/p/a.test.js', false).translate(code, []);
const fail = (message: string) => () => {
  throw new Error(message);
};

function passes(code: string, value: unknown): boolean {
  const run = new Function('expect', 'assert', 'value', code);
  try {
    run(expect, assert, value);
    return true;
  } catch {
    return false;
  }
}

test.each<[string, unknown, unknown]>([
  ['toBe(0)', 0, -0],
  ['not.toBe(1)', '1', 1],
  ['toBeNull()', null, undefined],
  ['toBeCloseTo(-0.3, 3)', -0.3004, -0.3006],
  ['toBeGreaterThan(1)', 2, 1],
  ['toHaveLength(2)', 'ab', 'a'],
  ["toMatch('a.b')", '(a.b)', 'axb'],
  ['toEqual({ a: [1] })', { a: [1] }, { a: ['1'] }],
  ['toEqual({ a: expect.any(Function), b: expect.any(Date) })', { a: fail, b: new Date(0) }, { a: fail, b: 0 }],
  ['toEqual({ a: expect.closeTo(1) })', { a: 1.001 }, { a: 1, b: 2 }],
  ["toMatchObject({ 'a-b': { c: 1 } })", { 'a-b': { c: 1, d: 2 } }, { 'a-b': { c: 2 } }],
  ['toEqual([expect.objectContaining({ a: [1] })])', [{ a: [1], b: 2 }], [{ a: [1, 2] }]],
  ['toEqual([expect.anything()])', [0], [null]],
  ["toThrow('(1)')", fail('no (1)'), fail('no 1')],
])('%s accepts and refuses what Vitest does', (matcher, right, wrong) => {
  const original = `expect(value).${matcher};`;
  const { code, lacks } = translate(original);
  expect(lacks).toBeUndefined();
  expect(code).not.toContain('expect');
  for (const each of [original, code]) expect([passes(each, right), passes(each, wrong)]).toEqual([true, false]);
});

test.each([
  ["vi.mock('./db', () => ({}));", 'a module mock'],
  ["vi.spyOn(process, 'pid', 'get').mockReturnValue(1);", 'a stub of a property'],
  ['expect(value).not.toEqual(1);', 'not.toEqual'],
  ["expect(value).toEqual([expect.stringContaining('a')]);", 'expect.stringContaining'],
])('has no equal of %s', (code, lack) => {
  expect(translate(code).lacks).toBe(lack);
});

test.each([
  'expect(f(1)).toBe(2);',
  'expect(await f()).toStrictEqual({ a: [1] });',
  'expect(f(3 - 1)).toBeCloseTo(-0.25, 9);',
  'expect(() => f()).not.toThrow();',
  'expect(() => f()).toThrow(/a b/);',
  "await expect(f()).rejects.toThrow(new RangeError('no'));",
])('reads its own wording of %s back, for `update`', (code) => {
  expect(nodeDialect('/p/a.test.js', false).withExpects!(translate(code).code)).toBe(code);
});

test('a matcher among the arguments of a call is checked by itself', () => {
  const { code, lacks } = translate(`const spy = vi.fn().mockReturnThis();
    expect({ spy }.spy('a', value).spy).toBe(spy);
    expect(spy).toHaveBeenCalledExactlyOnceWith('a', { run: expect.any(Function) });`);
  const run = (value: unknown) => () => new Function('assert', 'mock', 'value', code)(assert, mock, value);

  expect(lacks).toBeUndefined();
  expect(run({ run: fail })).not.toThrow();
  expect(run({ run: 1 })).toThrow(assert.AssertionError);
});

test.each([
  ['await expect(promise).rejects.toBeInstanceOf(ApiError);', 'await assert.rejects(promise, ApiError);'],
  ['await expect(promise).rejects.toMatchObject({ status: 422 });', 'await assert.rejects(promise, { status: 422 });'],
  [
    'expect(() => f()).toThrow(expect.objectContaining({ status: 422 }));',
    'assert.throws(() => f(), { status: 422 });',
  ],
])("an error's class and fields: %s", (written, translated) => {
  expect(nodeDialect('a.test.js', false).translate(written, [])).toEqual({ code: translated, lacks: undefined });
});

test('a typed mock whose arguments are taken apart accepts any', () => {
  const { code } = nodeDialect('/p/a.test.ts', false).translate(
    'const save = vi.fn().mockReturnValue(1);\nexpect(save).toHaveBeenCalledWith(expect.any(Date));',
    [],
  );

  expect(code).toContain('mock.fn<(...args: any[]) => any>(() => (1))');
});
