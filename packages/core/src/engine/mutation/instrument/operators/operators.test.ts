import { expect, test } from 'vitest';
import { parse } from '../../../../shared/syntax/nodes.ts';
import { survey } from '../survey.ts';
import { OPERATORS } from './index.ts';

function mutantsOf(source: string, operator?: string): string[] {
  return survey(parse('subject.ts', source))
    .plan.mutants.filter((mutant) => operator === undefined || mutant.operator === operator)
    .map(({ start, end, replacement }) => source.slice(0, start) + replacement + source.slice(end));
}

const CASES: [operator: string, source: string, mutants: string[]][] = [
  [
    'fallback',
    'const f = (a = 1, b = {}) => (a ? 2 : b.c || d);',
    [
      'const f = (a = 2, b = {}) => (a ? 2 : b.c || d);',
      'const f = (a = 1, b = undefined) => (a ? 2 : b.c || d);',
      'const f = (a = 1, b = {}) => (a ? 3 : b.c || d);',
      'const f = (a = 1, b = {}) => (a ? 2 : b.c || undefined);',
    ],
  ],
  ['arithmetic', 'a + b', ['a - b']],
  ['arithmetic', 'a * b % c', ['a * b * c', 'a / b % c']],
  ['arithmetic', '"a" + b', []],
  ['assignment', 'a += b', ['a -= b']],
  ['assignment', 'a ??= b', ['a &&= b']],
  ['assignment', 'a = b', []],
  ['logical', 'a ?? b', ['a && b']],
  ['logical', 'a && b || c', ['(a && b) && c', 'a || b || c']],
  ['comparison', 'a < b', ['a <= b', 'a >= b']],
  ['comparison', 'a >= b', ['a > b', 'a < b']],
  ['comparison', 'a === b', ['a !== b']],
  ['condition', 'if (a) f()', ['if (true) f()', 'if (false) f()']],
  ['condition', 'while (a) f()', ['while (false) f()']],
  ['condition', 'a > 0 || b', ['true', 'false', 'false || b']],
  ['body', 'function f() { g() }', ['function f() {}']],
  ['body', 'const f = (a) => a', ['const f = () => undefined']],
  ['body', 'switch (a) { case 1: f() }', ['switch (a) { case 1: }']],
  ['body', 'class A extends B { constructor() { super() } }', []],
  ['unary', '-a', ['+a']],
  ['unary', '!a', ['a']],
  ['unary', 'a++', ['a--']],
  ['boolean', 'f(true, false)', ['f(false, false)', 'f(true, true)']],
  ['string', 'f("a", "")', ['f("", "")', 'f("a", "mutated")']],
  ['string', '"use strict"; require("a"); f({ "key": 1 })', []],
  ['array', 'f([1], [])', ['f([], [])', 'f([1], ["mutated"])']],
  ['array', '[a, b] = pair', []],
  ['object', 'f({ a }, {})', ['f({}, {})']],
  ['method', 'a.startsWith(b)', ['a.endsWith(b)']],
  ['method', 'a.filter(f)', ['a']],
  ['optional-chain', 'a?.b', ['a.b']],
  ['optional-chain', 'a?.[0]', ['a[0]']],
  ['regex', 'f(/^\\d+/)', ['f(/\\d+/)', 'f(/^\\d/)', 'f(/^\\D+/)']],
  ['regex', 'new RegExp("[ab]")', ['new RegExp("[^ab]")', 'new RegExp("[b]")', 'new RegExp("[a]")']],
  ['regex', 'f(/a|b/gu)', ['f(/b/gu)', 'f(/a/gu)', 'f(/a|b/u)']],
  ['nullish', 'f(a ?? 10, a ?? 0, a ?? {})', ['f(a || 10, a ?? 0, a ?? {})']],
  [
    'statement',
    '() => { a = 1; f(); console.log(a); }',
    ['() => { undefined; f(); console.log(a); }', '() => { a = 1; undefined; console.log(a); }'],
  ],
  ['statement', 'f(); g(() => { h(); });', []],
  ['conversion', 'a = Math.round(b / 2) * toInteger(c)', ['a = (b / 2) * toInteger(c)', 'a = Math.round(b / 2) * c']],
  ['conversion', 'a = Math.max(0, b)', ['a = b']],
  [
    'conversion',
    'f([...new Set(a)], [...b].sort(), [...c])',
    ['f(a, [...b].sort(), [...c])', 'f([...new Set(a)], b.sort(), [...c])'],
  ],
  ['argument', 'f(a, options,); g(a, 1); h(a)', ['f(a); g(a, 1); h(a)']],
  ['nullish', '(a?: number, b?: Date) => a === undefined && b == null', ['(a?: number, b?: Date) => !a && b == null']],
  [
    'nullish',
    '<T>(a: T) => { const b = c.get(d); return b !== undefined ? b : e ?? a; }',
    [
      '<T>(a: T) => { const b = c.get(d); return !!b ? b : e ?? a; }',
      '<T>(a: T) => { const b = c.get(d); return b !== undefined ? b : e || a; }',
    ],
  ],
  ['argument', 'Math.max(0, ...a)', ['Math.max(...a)']],
  [
    'clause',
    'if (a || isSet(b) || c > 0) f()',
    ['if (false || isSet(b) || c > 0) f()', 'if (a || false || c > 0) f()'],
  ],
  ['clause', 'f(a || b, c && c.has(d))', ['f(a || b, c && true)']],
  ['clause', 'if (!a || !a.b) f()', ['if (!a || false) f()']],
  ['lookalike', 'a.replaceAll(b, c).replaceAll(/d/g, e)', ['a.replace(b, c).replaceAll(/d/g, e)']],
  ['lookalike', 'f(Object.hasOwn(a, b))', ['f(((b) in Object(a)))']],
  ['lookalike', 'encodeURIComponent(a)', ['encodeURI(a)']],
];

test.each(CASES)('%s: %s', (operator, source, mutants) => {
  expect(mutantsOf(source, operator)).toEqual(mutants);
});

test('every operator has a case', () => {
  expect(new Set(CASES.map(([operator]) => operator))).toEqual(new Set(OPERATORS.map(({ name }) => name)));
});

test.each([
  'type A = "a" | -1',
  'enum A { b = "b" }',
  'import a from "a"',
  'f();\n// testwright-ignore\nfunction g(a) { return a + 1 }',
  '// testwright-ignore\n\nconst a = b + 1;\nconst c = a + 1',
])('nothing is mutated in %j', (source) => {
  expect(mutantsOf(source)).toEqual([]);
});
