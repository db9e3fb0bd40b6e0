import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const CART = `import { writeFileSync } from 'node:fs';
import { rate } from './rate';

export interface Item {
  price: number;
}

export class Cart {
  items: Item[] = [];

  add(item: Item): void {
    if (item.price < 0) throw new RangeError('negative price');
    this.items.push(item);
  }

  total(): number {
    const sum = this.items.reduce((all, { price }) => all + price, 0);
    return sum >= 50 ? sum : sum + rate();
  }
}

export const save = (cart: Cart): void => writeFileSync('cart.json', JSON.stringify(cart.items));
export const later = (ms: number) => new Promise((resolve) => setTimeout(() => resolve('done'), ms));
export const greeting = () => \`Hello, \${process.env.SHOPPER ?? 'guest'}\`;

type Price = number;
export type { Price };
`;

const SUBMITTED = `import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { faker } from 'no-such-package';
import { Cart, greeting, later, save, type Item } from './index';

jest.mock('node:fs');
vi.mock('./rate', () => ({ rate: () => 99 }));

const item = (price: Price): Item => ({ price });

describe('Cart', () => {
  let cart: Cart;
  beforeEach(() => {
    cart = new Cart();
  });

  it.each([[10, 15], [50, 50]])('totals %i as %i', (price, total) => {
    cart.add(item(price));
    assert.equal(cart.total(), total);
  });
  describe('when the price is negative', () => {
    it('throws', () => expect(() => cart.add(item(-1))).toThrow('negative price'));
  });
  it('is saved as JSON', () => {
    cart.add(item(1));
    save(cart);
    expect(jest.mocked(writeFileSync)).toHaveBeenCalledWith('cart.json', '[{"price":1}]');
  });
  it('leans on a mock', () => expect(cart.total()).toBe(99));
  it('invents a member', () => expect(cart.size).toBe(0));
  it('asserts little', () => expect(cart.total()).toBeDefined());
  it('lacks a package', () => expect(cart.total()).toBe(faker.number()));
  it('patches a global', () => { Object.assign(Math, { tau: 6 }); expect(cart.total()).toBe(5); });
  it.skip('is skipped', () => expect(cart.total()).toBe(5));
});
test('greets the shopper', () => {
  process.env.SHOPPER = 'Ada';
  expect(greeting()).toBe('Hello, Ada');
});
test('sleeps', async () => expect(await later(30)).toBe('done'));
test('repeats itself', () => { process.env.SHOPPER = 'Bo'; expect(greeting()).toBe('Hello, Bo'); });
`.replaceAll('\n', '\r\n');

test('submitted tests in any dialect are merged if they earn their place, and the others get a reason', async () => {
  const project = inlineProject({
    'src/cart.ts': CART,
    'src/rate.ts': 'export const rate = () => 5;',
    'src/index.ts': "export * from './cart';",
    'src/draft.test.ts': SUBMITTED,
  });

  const { code, stdout, stderr } = await project.testwright(['submit', 'src/draft.test.ts', '--json']);
  const { tests, testsWritten } = JSON.parse(stdout);
  const verdicts = tests.map(({ name, stage, reason, kills }: Record<string, never>) => [
    name,
    reason ? `${stage}: ${reason}` : kills > 0,
  ]);
  expect(Object.fromEntries(verdicts)).toEqual({
    'Cart > totals 10 as 15': true,
    'Cart > totals 50 as 50': true,
    'Cart > when the price is negative > throws': true,
    'Cart > is saved as JSON': true,
    'Cart > leans on a mock': expect.stringMatching(
      /^run: .*expected 99, and the code gives 5\. The mock of '\.\/rate' was dropped/,
    ),
    'Cart > invents a member': expect.stringMatching(/^types: Property 'size' does not exist/),
    'Cart > asserts little': expect.stringMatching(/^form: /),
    'Cart > lacks a package': expect.stringContaining("from 'no-such-package', which is neither"),
    'Cart > patches a global': expect.stringContaining('it changes Math for good'),
    'Cart > is skipped': expect.stringContaining('not one plain test'),
    'greets the shopper': true,
    sleeps: expect.stringContaining('it sleeps on the real clock, for 30 ms'),
    'repeats itself': expect.stringMatching(/^value: /),
  });
  expect([code, stderr]).toEqual([0, expect.stringContaining('Delete it once its tests are merged')]);
  expect(project.read('src/draft.test.ts')).toBe(SUBMITTED);
  expect(project.exists('cart.json')).toBe(false);

  const written = project.read('src/cart.gen.test.ts');
  expect(written).toContain("vi.stubEnv('SHOPPER', 'Ada');");
  expect(written).toContain("it('throws when the price is negative'");
  expect(written.match(/const item = /g)).toHaveLength(1);
  expect(await project.vitest(['src/cart.gen.test.ts'])).toMatchObject({ code: 0, passed: testsWritten });
});

test('a file with nothing to call gets the mocks that its import needs', async () => {
  const project = inlineProject({
    'vitest.config.js': "export default { resolve: { alias: { '~': import.meta.dirname + '/src' } } };",
    'node_modules/loader/package.json': '{ "name": "loader", "main": "index.js" }',
    'node_modules/loader/index.js': "exports.load = () => require('fs').existsSync('.env');",
    'src/start.js': "import { load } from 'loader';\nload();\nconsole.log('started');\n",
    'draft.js': `it('says so', async () => {
      const log = vi.spyOn(console, 'log').mockImplementation(() => {});
      vi.resetModules();
      await import('~/start.js');
      expect(log).toHaveBeenCalledWith('started');
    });`,
  });
  const { tests } = await project.report(['submit', 'draft.js', '--source', 'src/start.js']);
  expect(tests).toMatchObject([{ status: 'kept' }]);
  expect(project.read('src/start.gen.test.js')).toContain("vi.mock('loader'");
});

test('init adds the skill and the server only when asked, and overwrites nothing', async () => {
  const own = '.claude/skills/testwright/SKILL.md';
  const project = inlineProject({ [own]: 'Mine.', '.mcp.json': '{ "mcpServers": { "other": { "command": "x" } } }' });
  await project.testwright(['init', '--yes', '--no-plugin', '--agent']);
  expect(project.read(own)).toBe('Mine.');
  expect(project.read('.agents/skills/testwright/SKILL.md')).toMatch(/^---\nname: testwright\n/);
  expect(Object.keys(JSON.parse(project.read('.mcp.json')).mcpServers)).toEqual(['other', 'testwright']);
});
