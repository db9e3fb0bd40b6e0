import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

test('search copes with awkward code, and its tests pass', async () => {
  const project = inlineProject({
    'src/names.ts': `const choose = (flag: boolean) => (flag ? 'yes' : 'no');\nexport { choose as enum };`,
    'src/limit.ts': `export function store(note: string): number {
      if (note.length > 5000) throw new Error('note is too long');
      return note.length;
    }`,
    'src/draft.ts': `export function lend(base: { id: number }, use: (draft: { id: number }) => void): number {
      const { proxy, revoke } = Proxy.revocable(base, {});
      use(proxy);
      revoke();
      return base.id + 1;
    }`,
    'src/brand.ts': `type UserId = string & { readonly brand: 'user' };\nexport const pathOf = (id: UserId) => '/users/' + id;`,
    'src/buffer.ts': `export const blank = (mebibytes: number) => new Uint8Array(mebibytes * 1048576).fill(1).length - 4000;`,
    'src/counter.ts': `let count = 0;\nexport const next = () => ++count;`,
    'src/token.ts': `const SALT = Math.random();\nexport const issue = (user: string) => ({ user: user.trim(), salt: SALT });`,
  });

  const { files, mutants } = await project.generate();

  expect(files.map(({ status }) => status)).toEqual(Array(7).fill('written'));
  expect(mutants.caughtAfter).toBe(mutants.total);
  expect(project.read('src/names.gen.test.ts')).toContain('enum as _enum');
  expect(project.read('src/limit.gen.test.ts')).toContain('.repeat(5000)');
  expect(project.read('src/counter.gen.test.ts')).toContain('vi.resetModules()');
  expect(project.read('src/token.gen.test.ts')).toMatch(/vi\.hoisted\(\(\) => \{\s+vi\.spyOn\(Math, 'random'\)/);
  expect(await project.vitest(['--sequence.shuffle'])).toMatchObject({ code: 0, failed: 0 });
});

test('secure random numbers are never an input, and leave the tests the same on every run', async () => {
  const files = {
    'src/bytes.ts': `import { randomInt } from 'node:crypto';
      export const randomBytes = (length: number): Uint8Array => crypto.getRandomValues(new Uint8Array(length));
      export function unpad(block: Uint8Array): number {
        if (block.length !== 16) throw new Error('not a block');
        if (block[15] !== 200) throw new Error('bad padding');
        return block[0];
      }
      export const roll = (bonus: number) => ({ bonus: bonus + 1, isLucky: randomInt(12) === 0 });`,
  };
  const [one, two] = [inlineProject(files), inlineProject(files)];

  await Promise.all([one.generate(), two.generate()]);

  const text = one.read('src/bytes.gen.test.ts');
  expect(text).toContain('bad padding');
  expect(text).toContain('roll(');
  expect(text).not.toMatch(/unpad\(\s*(randomBytes|result)|isLucky/);
  expect(two.read('src/bytes.gen.test.ts')).toBe(text);
});

test('a result that differs only in zones that were far east long ago is not pinned', async () => {
  const project = inlineProject({
    'src/day.ts': `export const dayOfFounding = (plus: number) => (plus > 0 ? plus : new Date('1800-01-01T20:00:00Z').getDate());`,
  });

  await project.generate();

  expect(project.read('src/day.gen.test.ts')).toContain('dayOfFounding(');
  expect(await project.vitest([], { env: { TZ: 'Asia/Tokyo' } })).toMatchObject({ code: 0, failed: 0 });
});

test('a file large enough to be searched in parts gets the same tests from one worker as from two', async () => {
  const source = Array.from(
    { length: 45 },
    (_, n) => `export const fee${n} = (a: number, b: number) => (a > ${n} && b < a ? a * b : a + ${n});`,
  ).join('\n');
  const [one, two] = [1, 2].map((workers) =>
    inlineProject({ 'src/fees.ts': source, 'testwright.config.json': JSON.stringify({ workers, effort: 0.05 }) }),
  );

  const [{ mutants }] = await Promise.all([one.generate(), two.generate()]);

  expect(mutants.total).toBeGreaterThan(400);
  expect(one.read('src/fees.gen.test.ts')).toBe(two.read('src/fees.gen.test.ts'));
});

test('search finds the entries of tables, and the members of functions and arrays', async () => {
  const project = inlineProject({
    'src/tags.ts': `const VOID = new Set(['br', 'hr', 'embed', 'wbr']);
      export function close(html: string): string {
        const name = /^<(\\w+)/.exec(html)?.[1];
        return name === undefined || VOID.has(name) ? html : html + '</' + name + '>';
      }`,
    'src/once.ts': `export function once(make: () => number) {
        let made: number | undefined;
        return Object.assign(() => (made ??= make()), { isMade: () => made !== undefined });
      }`,
    'src/span.ts': `export const spanOf = (from: number, to: number) => Object.assign([from, to], { width: to - from });`,
    'src/money.ts': `export class Money {
        constructor(readonly cents: number) {}
        double() { return new Money(this.cents * 2); }
        toString() { return this.cents + 'c'; }
      }`,
  });

  const { files } = await project.generate();

  expect(files.flatMap(({ rejected }) => rejected).filter(({ stage }) => stage !== 'value')).toEqual([]);
  const tags = project.read('src/tags.gen.test.ts');
  for (const name of ['br', 'hr', 'embed', 'wbr']) expect(tags).toContain(`<${name}`);
  expect(tags).toContain('it.each([');
  expect(project.read('src/once.gen.test.ts')).toContain('.isMade()');
  expect(project.read('src/span.gen.test.ts')).toMatch(/toEqual\(\s*Object\.assign\(\[/);
  expect(project.read('src/money.gen.test.ts')).toContain('.double().toString()).toBe(');
  expect(await project.vitest()).toMatchObject({ code: 0, failed: 0 });
});

test('code that writes to globals, prototypes or a registry gets tests that pass in any order', async () => {
  const project = inlineProject({
    'src/settings.ts': `const shared = ((globalThis as { __settings?: { rate: number } }).__settings ??= { rate: 2 });
      export const scale = (amount: number) => amount * shared.rate;`,
    'src/extend.ts': `export function extend(isGlobal: boolean, count: number): number {
        if (isGlobal) Object.defineProperty(Object.prototype, 'flaw', { configurable: true, get: () => extend(false, 0) });
        return count + 1;
      }`,
    'src/registry.ts': `const names = new Set<string>();
      export function register(name: string): void {
        if (names.has(name)) throw new Error(name + ' is taken');
        names.add(name);
      }`,
    'src/triple.ts': `import { register } from './registry';\nregister('triple');\nexport const triple = (n: number) => n * 3;`,
  });

  const { files } = await project.generate();

  expect(files.map(({ status }) => status)).toEqual(Array(4).fill('written'));
  expect(files.find(({ source }) => source === 'src/settings.ts')!.mutantResults).toContainEqual(
    expect.objectContaining({ operator: 'object', status: 'killed' }),
  );
  expect(project.read('src/extend.gen.test.ts')).not.toContain('extend(true');
  expect(await project.vitest(['--sequence.shuffle'])).toMatchObject({ code: 0, failed: 0 });
});
