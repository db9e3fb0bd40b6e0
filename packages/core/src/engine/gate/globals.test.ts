import { expect, test } from 'vitest';
import { faultInGlobals, withStubbedGlobals } from './globals.ts';

const inTest = (body: string) => `it('x', () => { ${body} });`;

test.each([
  ['(globalThis as any).fetch = f;', "vi.stubGlobal('fetch', f);"],
  ['process.env.MODE = "a"; delete process.env["B"];', `vi.stubEnv('MODE', "a"); vi.stubEnv('B', undefined);`],
  ['Math.random = () => 0;', "vi.spyOn(Math, 'random').mockImplementation(() => 0);"],
  ['const g = window as any; g.seen = 1;', "const g = window as any; vi.stubGlobal('seen', 1);"],
])('%s becomes a stub', (body, mended) => {
  expect(faultInGlobals('a.ts', inTest(body))).toContain('for good');
  expect(withStubbedGlobals('a.ts', inTest(body))).toBe(inTest(mended));
});

test.each([
  ['Array.prototype.last = 1;', 'Array.prototype.last'],
  ["Object.defineProperty(navigator, 'onLine', { value: false });", 'navigator.onLine'],
  ['Object.assign(process.env, { A: "1" });', 'process.env'],
])('%s is refused', (body, changed) => {
  expect(faultInGlobals('a.ts', withStubbedGlobals('a.ts', inTest(body)))).toContain(`it changes ${changed} for good`);
});

test.each([
  'const old = Date.now; Date.now = () => 0; try { f(); } finally { Date.now = old; }',
  'const process = { env: {} }; process.env.A = "1"; let now = Date.now; now = f;',
  'document.body.innerHTML = "<p>"; Object.assign({}, Math);',
])('%s changes nothing for good', (body) => {
  expect(faultInGlobals('a.ts', inTest(body))).toBeUndefined();
  expect(withStubbedGlobals('a.ts', inTest(body))).toBe(inTest(body));
});
