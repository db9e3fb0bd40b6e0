/** A project whose suite uses what people really write. Each source has mutants that must die, and some that must not. */
export const HAND_WRITTEN = {
  'src/index.ts': `export * from './price.ts';\nexport * from './limits.ts';\nexport * from './label.ts';\n`,
  'src/price.ts': `export function shipping(total: number): number {
  return total >= 50 ? 0 : 5;
}
export function unused(n: number): number {
  return n * 2;
}
`,
  'src/limits.ts': `export const LIMITS = { unit: 'kg', note: 'unread' };\n`,
  'src/label.ts': `export const label = (name: string) => ({ text: 'Dear ' + name, tags: ['new'] });\n`,
  'src/barrel.test.ts': `import { describe, expect, it, test } from 'vitest';
import { label, LIMITS, shipping } from './index.ts';

describe('shipping', () => {
  it.each([[10, 5], [80, 0]])('of %i is %i', (total, cost) => {
    expect(shipping(total)).toBe(cost);
  });
  it('skips itself', (context) => {
    shipping(50);
    context.skip();
  });
});
const withUser = test.extend<{ user: string }>({ user: async ({}, use) => use('Ada') });
withUser('labels', ({ user, expect }) => {
  expect(label(user).text).toMatchSnapshot();
  expect(label(user).tags).toMatchInlineSnapshot(\`
    [
      "new",
    ]
  \`);
});
it('weighs in kg', () => {
  expect(LIMITS.unit).toBe('kg');
});
`,
  'src/__snapshots__/barrel.test.ts.snap':
    '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`labels 1`] = `"Dear Ada"`;\n',

  'src/mail.ts': `export function send(to: string): string {\n  return 'sent';\n}\nexport const sign = (text: string) => text + '!';\n`,
  'src/remind.ts': `import { send } from './mail.ts';
export function remind(to: string, minutes: number): void {
  setTimeout(() => send(to + '@shop'), minutes * 60_000);
}
`,
  // The mock is never cleared, so calls left from an earlier run would hide every mutant.
  'src/remind.test.ts': `import { expect, it, vi } from 'vitest';
import { send, sign } from './mail.ts';
import { remind } from './remind.ts';

vi.mock('./mail.ts', async (original) => ({ ...(await original<object>()), send: vi.fn() }));
vi.useFakeTimers();

it('reminds later', () => {
  remind('ada', 2);
  vi.advanceTimersByTime(120_000);
  expect(send).toHaveBeenCalledWith('ada@shop');
});
it('signs', () => {
  expect(sign('a')).toBe('a!');
});
`,

  'src/cart.ts': `export class Cart {
  total = 0;
  add(price: number): void {
    this.total += price;
  }
  describe(): string {
    return 'cart';
  }
}
`,
  'src/cart.test.ts': `import { expect, it } from 'vitest';
import { Cart } from './cart.ts';

const cart = new Cart();
it('adds', () => {
  cart.add(3);
  expect(typeof cart.describe()).toBe('string');
});
it('holds what was added', () => {
  expect(cart.total).toBe(3);
});
`,

  'src/lazy.ts': `const GREETING = 'hi';
export const greet = () => GREETING;
export function countdown(n: number): Promise<number> {
  let steps = 0;
  for (; n > 0; n--) steps++;
  return new Promise((resolve) => {
    resolve(steps);
  });
}
`,
  'src/lazy.test.ts': `import { expect, it } from 'vitest';

it('counts down', async () => {
  expect(await (await import('./lazy.ts')).countdown(3)).toBe(3);
});
it('greets', async () => {
  expect((await import('./lazy.ts')).greet()).toBe('hi');
});
`,

  'src/legacy.cjs': `'use strict';\nconst UNIT = 'px';\nexports.size = (n) => (n < 0 ? 0 : n) + UNIT;\n`,
  'src/legacy.test.ts': `import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
const { size } = require('./legacy.cjs');

it('adds the unit', () => {
  expect(size(Number(readFileSync(new URL('size.txt', import.meta.url), 'utf8')))).toMatch(/^\\dpx$/);
});
`,
  'src/size.txt': '4',
  'src/native.mjs': `export const half = (n) => n / 2;\n`,
  'src/native.test.ts': `import { expect, it } from 'vitest';
import { half } from './native.mjs';

it('halves', () => {
  expect(half(4)).toBe(2);
});
`,

  'src/parse.ts': `export const parse = (text: string) => ({ size: text.length + 1 });\n`,
  'src/parse.test.ts': `import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from './parse.ts';

it('only calls', () => {
  parse('a');
});
it('is defined', () => {
  expect(parse('a')).toBeDefined();
});
it('equals itself', () => {
  expect(parse('a')).toEqual(parse('a'));
});
it('asserts with Node', () => {
  assert.ok(parse('a').size);
});
it('is red', () => {
  expect(parse('a').size).toBe(7);
});
it('writes', () => {
  writeFileSync('package.json', 'x');
  expect(parse('a').size).toBe(2);
});
`,
  'src/mocked.test.ts': `import { expect, it, vi } from 'vitest';
import { parse } from './parse.ts';

vi.mock('./parse.ts', () => ({ parse: () => 9 }));
it('checks the mock', () => {
  expect(parse('a')).toBe(9);
});
`,
  'src/save.ts': `import { writeFileSync } from 'node:fs';
export function save(path: string, text: string): void {
  writeFileSync(path, text.trim());
}
`,
  'src/save.test.ts': `import { mkdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { save } from './save';
it('saves', () => {
  mkdirSync('saved', { recursive: true });
  save('saved/note.txt', ' hello ');
  expect(readFileSync('saved/note.txt', 'utf8')).toBe('hello');
});
`,
  'node_modules/latch/package.json': '{ "name": "latch", "main": "index.js" }',
  'node_modules/latch/index.js': `let isBroken = false;
exports.pass = (word) => {
  if ((isBroken ||= word !== 'open')) throw new Error('broken');
};
`,
  'src/door.js': `import { pass } from 'latch';
const WORD = 'open';
const COLOUR = 'red';
export const enter = () => [pass(WORD), COLOUR].length;
`,
  'src/door.test.js': `import { expect, it } from 'vitest';
import { enter } from './door.js';
it('enters', () => expect(enter()).toBe(2));
`,
  'src/inline.ts': `export const double = (n: number) => n * 2;
if (import.meta.vitest) {
  const { expect, it } = import.meta.vitest;
  it('doubles', () => expect(double(3)).toBe(6));
}
`,
  'src/orphan.ts': `export const orphan = () => 'alone';\n`,
  'src/orphan.test.ts': `import './orphan.ts';\nthrow new Error('no database');\n`,
  'vitest.config.ts': `export default { test: { includeSource: ['src/*.ts'], server: { deps: { external: [/native\\.mjs/] } } } };\n`,
  'testwright.config.json': '{ "include": ["src"] }',
};
