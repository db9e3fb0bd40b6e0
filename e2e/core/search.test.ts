import { beforeAll, expect, test } from 'vitest';
import type { GenerateReport } from '@testwright/core';
import { inlineProject } from '../support/project.ts';
import { fileOf } from './reports.ts';

const RANDOM = {
  'src/bytes.ts': `import { randomInt } from 'node:crypto';
    export const randomBytes = (length: number): Uint8Array => crypto.getRandomValues(new Uint8Array(length));
    export function unpad(block: Uint8Array): number {
      if (block.length !== 16) throw new Error('not a block');
      if (block[15] !== 200) throw new Error('bad padding');
      return block[0];
    }
    export const roll = (bonus: number) => ({ bonus: bonus + 1, isLucky: randomInt(12) === 0 });`,
};

const project = inlineProject({
  ...RANDOM,
  'src/awkward.ts': `const choose = (flag: boolean) => (flag ? 'yes' : 'no');
    export { choose as enum };
    export function lend(base: { id: number }, use: (draft: { id: number }) => void): number {
      const { proxy, revoke } = Proxy.revocable(base, {});
      use(proxy);
      revoke();
      return base.id + 1;
    }
    type UserId = string & { readonly brand: 'user' };
    export const pathOf = (id: UserId) => '/users/' + id;
    export const blank = (mebibytes: number) => new Uint8Array(mebibytes * 1048576).fill(1).length - 4000;
    export const dayOfFounding = (plus: number) => (plus > 0 ? plus : new Date('1800-01-01T20:00:00Z').getDate());
    export function extend(isGlobal: boolean, count: number): number {
      if (isGlobal) Object.defineProperty(Object.prototype, 'flaw', { configurable: true, get: () => extend(false, 0) });
      return count + 1;
    }`,
  'src/members.ts': `export function once(make: () => number) {
      let made: number | undefined;
      return Object.assign(() => (made ??= make()), { isMade: () => made !== undefined });
    }
    export const spanOf = (from: number, to: number) => Object.assign([from, to], { width: to - from });
    export class Money {
      constructor(readonly cents: number) {}
      double() { return new Money(this.cents * 2); }
      toString() { return this.cents + 'c'; }
    }`,
  'src/counter.ts': `let count = 0;\nexport const next = () => ++count;`,
  'src/token.ts': `const SALT = Math.random();\nexport const issue = (user: string) => ({ user: user.trim(), salt: SALT });`,
  'src/settings.ts': `const shared = ((globalThis as { __settings?: { rate: number } }).__settings ??= { rate: 2 });
    export const scale = (amount: number) => amount * shared.rate;`,
  'src/registry.ts': `const names = new Set<string>();
    export function register(name: string): void {
      if (names.has(name)) throw new Error(name + ' is taken');
      names.add(name);
    }`,
  'src/triple.ts': `import { register } from './registry';\nregister('triple');\nexport const triple = (n: number) => n * 3;`,
  'src/queries.ts': `export const TAG = 'books';\nexport const bookQuery = 'query book { title }';`,
  'node_modules/web-kit/package.json': '{ "name": "web-kit", "type": "module", "main": "index.js" }',
  'node_modules/web-kit/index.js': `export function error(status) { throw { status }; }
    export function redirect(status, location) { throw { status, location }; }`,
  'src/http.js': `import { error } from 'web-kit';
    export async function call(method, path) {
      const response = await fetch('/api/' + path, { method });
      if (response.ok || response.status === 409) {
        const text = await response.text();
        return text ? JSON.parse(text) : {};
      }
      error(response.status);
    }`,
  'src/notes.js': `import { error, redirect } from 'web-kit';
    import { call } from './http.js';
    export const actions = {
      remove: async ({ locals, params }) => {
        if (!locals.user) error(401);
        await call('DELETE', 'notes/' + params.id);
        redirect(307, '/');
      },
    };`,
});
const testsOf = (name: string) => project.read(`src/${name}.gen.test.ts`);
let report: GenerateReport;

beforeAll(async () => {
  report = await project.generate();
});

test('tests of code with state, globals and a zone pass in any order, far east', async () => {
  const unwritten = report.files.filter(({ status }) => status !== 'written').map(({ source }) => source);
  expect(unwritten).toEqual(['src/queries.ts']);
  expect(testsOf('counter')).toContain('vi.resetModules()');
  expect(testsOf('token')).toMatch(/vi\.hoisted\(\(\) => \{\s+vi\.spyOn\(Math, 'random'\)/);
  expect(fileOf(report, 'src/settings.ts').mutantResults).toContainEqual(
    expect.objectContaining({ operator: 'object', status: 'killed' }),
  );
  const run = await project.vitest(['--sequence.shuffle'], { env: { TZ: 'Asia/Tokyo' } });
  expect(run).toMatchObject({ code: 0, passed: report.testsWritten, failed: 0 });
});

test('awkward functions get tests', () => {
  for (const piece of ['enum as _enum', 'lend(', 'pathOf(', 'blank(', 'dayOfFounding(', 'extend(false'])
    expect(testsOf('awkward')).toContain(piece);
  expect(testsOf('awkward')).not.toContain('extend(true');
});

test('the members of functions and arrays are checked, and an object by its own text', () => {
  expect(fileOf(report, 'src/members.ts').rejected.filter(({ stage }) => stage !== 'value')).toEqual([]);
  expect(testsOf('members')).toContain('.isMade()');
  expect(testsOf('members')).toMatch(/toEqual\(\s*Object\.assign\(\[/);
  expect(testsOf('members')).toContain('.double().toString()).toBe(');
});

test('constants get no test, and their mutants are counted apart from the score', () => {
  expect(fileOf(report, 'src/queries.ts')).toMatchObject({ tests: [], mutants: { total: 0, setAside: 2 } });
});

test('an action that answers by throwing is first seen to succeed', () => {
  const [, first] = project.read('src/notes.gen.test.js').split(/\bit\(/);
  expect(first).toMatch(/params: \{ id: /);
  expect(first).toMatch(/status: 307,\s+location: '\/'/);
  expect(project.read('src/notes.gen.test.js')).toContain('status: 401');
});

test('secure random numbers are never an input, and leave the tests the same on every run', async () => {
  const other = inlineProject(RANDOM);

  await other.generate();

  expect(testsOf('bytes')).toContain('bad padding');
  expect(testsOf('bytes')).toContain('roll(');
  expect(testsOf('bytes')).not.toMatch(/unpad\(\s*(randomBytes|result)|isLucky/);
  expect(other.read('src/bytes.gen.test.ts')).toBe(testsOf('bytes'));
});

test('a file large enough to be searched in parts gets the same tests from one worker as from two', async () => {
  const source = Array.from(
    { length: 48 },
    (_, n) => `export const fee${n} = (a: number, b: number) => (a > ${n} && b < a ? a * b : a + ${n});`,
  ).join('\n');
  const [one, two] = [1, 2].map((workers) =>
    inlineProject({ 'src/fees.ts': source, 'testwright.config.json': JSON.stringify({ workers, effort: 0.05 }) }),
  );

  const [{ mutants }] = await Promise.all([one.generate(), two.generate()]);

  expect(mutants.total).toBeGreaterThan(500);
  expect(one.read('src/fees.gen.test.ts')).toBe(two.read('src/fees.gen.test.ts'));
});

test('a file keeps its tests though a module that uses it cannot load', async () => {
  const sums = Array.from({ length: 8 }, (_, n) => `if (a > ${n}) b += a * ${n + 2};`).join('\n');
  const own = inlineProject({
    'src/fees.ts': `export const double = (n: number) => n * 2;
      export function unused(a: number, b: number): void { ${sums} }`,
    'src/app.ts': `import { double } from './fees';
      export const quadruple = (n: number) => double(double(n));
      throw new Error('No database');`,
  });

  const report = await own.generate(['src/fees.ts']);

  expect(fileOf(report, 'src/fees.ts')).toMatchObject({ status: 'written' });
  expect(own.read('src/fees.gen.test.ts')).toContain('double(');
});
