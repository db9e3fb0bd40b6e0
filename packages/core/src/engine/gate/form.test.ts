import { expect, test } from 'vitest';
import { faultInForm } from './form.ts';

const faultOf = (code: string) => faultInForm('cart.test.ts', code, ['total']);
const testOf = (body: string) => `it('works', async () => { ${body} });`;

test.each([
  'expect(total([1])).toBe(1);',
  'expect(total([])).toEqual({});',
  "expect(total([])).toMatchObject({ note: '' });",
  'expect(total([])).toEqual(expect.objectContaining({ lines: {} }));',
  "expect(() => total([])).toThrow('empty');",
  'total([], log); expect(log).not.toHaveBeenCalled();',
  "expect(total('// @ts-ignore')).toBe(0);",
])('admits %s', (body) => {
  expect(faultOf(testOf(body))).toBeUndefined();
});

test.each([
  ['total([1]);', 'asserts nothing'],
  ['expect(total([1])).toBeDefined();', 'almost any result'],
  ['expect(total([1])).toEqual(expect.any(Number));', 'almost any result'],
  ['expect(() => total([1])).not.toThrow();', 'almost any result'],
  ['expect(total([1])).toMatchSnapshot();', 'almost any result'],
  ['expect(total([1])).toBe(total([1]));', 'almost any result'],
  ['expect(total([1])).toMatchObject({});', 'almost any result'],
  ['expect(total([1])).toMatchObject({ lines: {} });', 'almost any result'],
  ['expect(total([1])).toEqual(expect.objectContaining({}));', 'almost any result'],
  ['expect(total([1])).toEqual(expect.arrayContaining([]));', 'almost any result'],
  ["expect(total([1])).toContain('');", 'almost any result'],
  ['total([1]); expect(1).toBe(1);', 'almost any result'],
  ["vi.mock('./cart'); expect(total([1])).toBe(1);", 'only the skeleton mocks'],
  ["vi.spyOn(cart, 'total'); expect(cart.total([1])).toBe(1);", 'mocks its own subject'],
  ["expect(total.toString()).toContain('+');", 'reads source text'],
  ["expect(await import('./cart?raw')).toBe('');", 'other than a module'],
  ['/* @ts-expect-error */ expect(total(1)).toBe(1);', 'silences the type checker'],
  ['expect(total([1]).toBe(1);', 'does not parse'],
])('turns down %s', (body, fault) => {
  expect(faultOf(testOf(body))).toContain(fault);
});

test.each(['skip', 'only', 'todo', 'fails'])('turns down it.%s', (modifier) => {
  expect(faultOf(`it.${modifier}('works', () => { expect(total([1])).toBe(1); });`)).toContain('not one plain test');
});
