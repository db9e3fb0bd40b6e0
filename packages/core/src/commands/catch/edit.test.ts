import { expect, test } from 'vitest';
import { editOf } from './edit.ts';

const functionsOf = (before: string, after: string) =>
  editOf({ path: 'a.ts', text: before }, { path: 'a.ts', text: after }).functions.map(({ name, status, arity }) => [
    name,
    status,
    arity,
  ]);

test.each([
  ['layout and comments', 'function f(a) { return a; }', '// Hello\r\nfunction f(a) {\r\n  return a;\r\n}', []],
  [
    'a method',
    'class A {\n b() { return 1; }\n c() {}\n}',
    'class A {\n b() { return 2; }\n c() {}\n}',
    [['A.b', 'changed', Infinity]],
  ],
  [
    'a dropped line',
    'function f() {\n a();\n b();\n}\nfunction g() {}',
    'function f() {\n a();\n}\nfunction g() {}',
    [['f', 'changed', Infinity]],
  ],
  ['a renamed parameter', 'const f = (a) => a;', 'const f = (b) => b;', [['f', 'changed', Infinity]]],
  ['an optional parameter', 'function f(a) {}', 'function f(a, b = 1) {}', [['f', 'changed', 1]]],
  ['a required parameter', 'function f(a) {}', 'function f(a, b) {}', [['f', 'signature changed', -1]]],
  ['a retyped parameter', 'function f(a: string) {}', 'function f(a: number) {}', [['f', 'signature changed', -1]]],
  ['an ignored function', 'function f() { a(); }', '// testwright-ignore\nfunction f() { b(); }', []],
])('maps an edit of %s', (_, before, after, expected) => {
  expect(functionsOf(before, after)).toEqual(expected);
});
