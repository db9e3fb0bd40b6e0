import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { PROBE } from '../../../shared/mutation-plan.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import { Probe } from '../../../worker/runtime/probe.ts';
import { instrument } from './instrument.ts';

const instrumented = (text: string) => instrument(parse('subject.ts', text));

test.each([
  "import.meta.glob<Record<string, string>>('./locales/*.json', { eager: true, import: 'default' })",
  "import.meta.glob(['./a/*.ts', '!**/b.ts'])",
  "require.context('./icons', true, /\\.svg$/)",
  "new URL('./logo.png', import.meta.url)",
  'new URL(`./flags/${name}.png`, import.meta.url)',
  "new Worker(new URL('./work.ts', import.meta.url), { type: 'module' })",
  'import(`./locales/${name}.json`)',
  "import('./locales/' + name + '.json')",
  "import('./data.json', { with: { type: 'json' } })",
  "import.meta.hot!.accept(['./a.ts'], name)",
  "Inter({ subsets: ['latin'] })",
  "defineMessage({ id: 'hello' })",
])('%s stays as a build tool needs it', (call) => {
  const imports = "import { Inter } from 'next/font/google';\nimport { defineMessage } from '@lingui/core/macro';\n";
  const text = `${imports}export const load = (name) => ${call};`;
  const { code, plan } = instrumented(text);
  expect(code).toContain(call);
  expect(code).toContain(`${PROBE}.enter(0,`);
  expect(plan.mutants.map(({ operator }) => operator)).toEqual(['body']);
});

test.each([
  "new URL('/path', base)",
  "new Worker('./work.js')",
  "glob('*.ts')",
  "import(isOld ? './old.js' : './new.js')",
  "import.meta.hot.accept(() => log('again'))",
])('%s is ordinary code, and keeps its mutants', (call) => {
  expect(instrumented(call).plan.mutants.map(({ operator }) => operator)).toContain('string');
});

const PICK = "(stored) => (stored === 'dark' ? stored : 'light')";
const DECLARED = "function pick(stored) { return [stored].find((each) => each === 'dark') ?? 'light'; }";

test.each([
  [DECLARED, 'pick.toString()'],
  [DECLARED, '`${pick}`'],
  [`const pick = ${PICK};`, 'String(pick)'],
  [`const pick = ${PICK};`, "'(' + pick + ')'"],
  ['', `(${PICK}).toString()`],
])('the text of a function is as written, and runs anywhere: %s %s', (declaration, read) => {
  const text = `${declaration}\nfunction script() { return ${read}; }`;
  const { code, plan } = instrumented(text);
  const probe = new Probe('subject.ts', plan.mutants.length, plan.branches.length);
  const [script, plain] = [code, text].map((each) => new Function(PROBE, `${each}\nreturn script()`)(probe));
  expect(script).toBe(plain);
  expect(runInNewContext(`(${script})('pink')`)).toBe('light');
  expect(plan.functions.filter(({ isSerialised }) => !isSerialised).map(({ name }) => name)).toEqual(['script']);
});

test.each([
  'const show = (pick) => `${pick}`;',
  'function show() { const pick = 1; return pick.toString(); }',
  'for (const pick of []) String(pick);',
  'const Box = styled.div`${pick}`;',
  'const text = `${pick(1)}`;',
])('a function keeps its mutants beside %s', (other) => {
  const { plan } = instrumented(`${DECLARED}\n${other}`);
  expect(plan.mutants.some(({ fn }) => fn === 0)).toBe(true);
});
