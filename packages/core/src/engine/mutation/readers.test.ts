import { expect, test } from 'vitest';
import { parse } from '../../shared/syntax/nodes.ts';
import { survey } from './instrument/survey.ts';
import { readersOf } from './readers.ts';

function namesOfReaders(code: string): (string | undefined)[] | undefined {
  const file = parse('a.ts', code);
  const { plan } = survey(file);
  return readersOf(file, plan)[0]?.map((fn) => plan.functions[fn]!.name);
}

test('a private table shows only through the functions that read it', () => {
  const code = `const T = new Set(['a']); export function has(x) { return T.has(x); } export function other() {}`;
  expect(namesOfReaders(code)).toEqual(['has']);
});

test.each([
  ['exported', `export const T = ['a'];`],
  ['exported later', `const T = ['a']; export { T };`],
  ['copied at import', `const T = ['a']; export const U = [...T];`],
  ['passed to a call', `const T = register(['a']);`],
  ['able to throw when mutated', `const T = new Map([]);`],
  ['read by a field', `const T = ['a']; export function make() { return class { t = T; }; }`],
  ['the name of a method', `const T = 'a'; export const o = { [T]() {} };`],
])('a constant that is %s may show anywhere', (_, code) => {
  expect(namesOfReaders(code)).toBeUndefined();
});
