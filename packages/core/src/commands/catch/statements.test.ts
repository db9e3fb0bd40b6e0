import { expect, test } from 'vitest';
import { instrument } from '../../engine/mutation/instrument/instrument.ts';
import { formerPath } from '../../shared/former-version.ts';
import { PROBE } from '../../shared/mutation-plan.ts';
import { Probe, runtime } from '../../worker/runtime/probe.ts';
import { editOf } from './edit.ts';
import { isCompared, StatementTracer } from './statements.ts';

/** Each changed statement after `call` has run on both versions, with `+` if it counts as compared. */
function statementsAfter(before: string, after: string, call: string): string[] {
  const edit = editOf({ path: 'a.js', text: before }, { path: 'a.js', text: after });
  const tracer = new StatementTracer();
  const statements = tracer.statementsOf(edit, []);
  const ran = new Set<number>();
  for (const [path, { file }] of [[formerPath('a.js'), edit.before] as const, ['a.js', edit.after] as const]) {
    const { code } = instrument(file, tracer.traced.get(path));
    const run = new Function(PROBE, `${code}\nreturn () => ${call};`)(new Probe(path, 0, 0)) as () => unknown;
    runtime.ran = ran;
    run();
    runtime.ran = undefined;
  }
  return statements.map((each) => `${isCompared(each, ran) ? '+' : '-'} ${each.isRemoved ? 'was ' : ''}${each.text}`);
}

const GUARDED = 'function f(a, b) { if (a) return a; else if (b) return b; return 0 }';
const LIMITED = 'const MAX = 1; const CAP = MAX * 2; function f(a) { if (a) return CAP; return 0; }';
const SWITCH = 'function f(a) { switch (a) { case 1: a++; case 2: return a; } }';

test.each([
  ['a statement behind a guard', GUARDED, 'return b', 'return a', 'f(0, 0)', ['- return a;']],
  ['the same, reached', GUARDED, 'return b', 'return a', 'f(0, 1)', ['+ return a;']],
  ['a statement after a guard', GUARDED, 'return 0', 'return b', 'f(1)', ['- return b']],
  ['a removed check', GUARDED, 'else if (b) return b;', '', 'f(0, 0)', ['+ was if (b) return b;', '- was return b;']],
  ['one side of a condition', 'const f = (a) => (a ? 1 : 2);', '2', '3', 'f(true)', ['- 3']],
  ['a skipped operand', 'const f = (a, b) => a || b;', '|| b', '|| !b', 'f(true)', ['- !b']],
  ['a default', 'function f(a = 1) { return a; }', '1', '2', 'f(5)', ['- 2']],
  ['a callback', 'const f = (a) => a.map((b) => b + 1);', '+', '-', 'f([])', ['- (b) => b - 1']],
  ['a constant that no call read', LIMITED, '= 1', '= 5', 'f(false)', ['- const MAX = 5;']],
  ['a constant that a call read', LIMITED, '= 1', '= 5', 'f(true)', ['+ const MAX = 5;']],
  ['a move to another case', SWITCH, 'a++; case 2:', 'case 2: a++;', 'f(3)', ['- a++;']],
  ['layout and braces', GUARDED, 'return a;', '{\n  return (a); // Found\n}', 'f(1)', []],
])('traces %s', (_, text, from, to, call, expected) => {
  expect(statementsAfter(text, text.replace(from, to), call)).toEqual(expected);
});

test('a change of types alone is none', () => {
  const before = { path: 'a.ts', text: "import type { A } from './a';\nexport const f = (a: number): A => a;" };
  const after = { path: 'a.ts', text: "import type { B } from './b';\nexport const f = <T>(a: T): B => a as B;" };
  expect(new StatementTracer().statementsOf(editOf(before, after), [])).toEqual([]);
});
