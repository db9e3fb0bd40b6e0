import { format } from 'prettier';
import { expect, test } from 'vitest';
import { lintRemedies } from '../../frameworks/react/engine/lint-remedies.ts';
import { remedied } from './remedies.ts';

const ALIASES = [{ prefix: '@/', folder: '/app/src/' }];
const RENDER = "import { render } from '@testing-library/react';";
const WITH_SCREEN = "import { screen, render } from '@testing-library/react';";

// The finding lies between the guillemets.
test.each([
  ['require-await', 'f({ «find: async »(id) => ({ id }) });', 'f({ find: (id) => Promise.resolve({ id }) });'],
  ['require-await', "f(async () «=>» { throw new Error('a'); });", "f(() => Promise.reject(new Error('a')));"],
  ['useAwait', 'act(«async () => { go(); }»);', 'act(async () => { go(); await Promise.resolve(); });'],
  ['require-await', "it('a', async () «=>» { go(); });", "it('a', () => { go(); });"],
  ['', 'f(a.b«?.»c.d(), e ?? []);', 'f(a.b && a.b.c.d(), e || []);'],
  ['no-empty-function', 'f(() => «{}»);', 'f(() => undefined);'],
  [
    'no-unsafe-assignment',
    'expect(a).toEqual({ «at: expect.any(Date)» });',
    'expect(a).toEqual({ at: expect.any(Date) as unknown });',
  ],
  ['no-unsafe-argument', "f(«JSON.parse('1')»);", "f(JSON.parse('1') as never);"],
  ['noNonNullAssertion', '«a.b!».c();', '(a.b as NonNullable<typeof a.b>).c();'],
  ['no-non-null-assertion', 'expect(«find(1)!».id).toBe(1);', 'expect(find(1)?.id).toBe(1);'],
  [
    'no-confusing-void-expression',
    'expect(«await f()»).toBeUndefined();',
    'await expect(f()).resolves.toBeUndefined();',
  ],
  ['no-void', '«void a.b»;', 'expect(() => a.b).not.toThrow();'],
  ['no-new', '«new Cart();»', 'expect(() => new Cart()).not.toThrow();'],
  ['no-floating-promises', '«f();»', 'void f();'],
  ['await-thenable', '«await f()»;', 'await Promise.resolve(f());'],
  [
    'valid-expect',
    '{ const rejection = «expect(f()).rejects.toThrow()»; await tick(); await rejection; }',
    '{ await Promise.all([expect(f()).rejects.toThrow(), tick()]); }',
  ],
  ['prefer-strict-equal', 'expect(a).«toEqual»([]);', 'expect(a).toStrictEqual([]);'],
  ['prefer-expect-assertions', "«it('a', () => { f(); })»;", "it('a', () => { expect.hasAssertions(); f(); });"],
  [
    'no-node-access',
    `${RENDER} { const { container } = render(a); f(container.«»firstElementChild!); }`,
    `${WITH_SCREEN} { render(a); f(screen.getByText(() => true, { selector: 'body > :first-child > :first-child' })); }`,
  ],
  [
    'no-node-access',
    `${RENDER} { f(document.«»querySelectorAll('.dot')[1]); }`,
    `${WITH_SCREEN} { f(screen.getAllByText(() => true, { selector: '.dot' })[1]); }`,
  ],
  [
    'no-node-access',
    `${RENDER} { expect(document.«»querySelector('.dot')).toBeNull(); }`,
    `${WITH_SCREEN} { expect(screen.queryByText(() => true, { selector: '.dot' })).toBeNull(); }`,
  ],
  ['extensions', "import a from «'./a.js'»;", "import a from './a';"],
  ['no-restricted-imports', "«import a from '../src/a';»", "import a from '@/a';"],
  ['no-restricted-imports', "«import a from 'lodash';»", "import a from 'lodash';"],
  ['no-magic-numbers', 'f(«3»);', 'f(3);'],
])('%s: %s', async (rule, marked, expected) => {
  const span = { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 };
  const finding = { rule: `plugin/${rule}`, span, message: '', isError: true };
  const text = remedied('/app/test/a.test.ts', marked.replace(/[«»]/g, ''), [finding], ALIASES, lintRemedies);
  expect(await format(text, { parser: 'babel-ts' })).toBe(await format(expected, { parser: 'babel-ts' }));
});
