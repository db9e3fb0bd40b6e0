import { beforeAll, expect, test } from 'vitest';
import type { GenerateReport } from '@testwright/core';
import { inlineProject } from '../support/project.ts';
import { fileOf, subjectsOf } from './reports.ts';

const BY_HAND = [
  '\uFEFFimport { expect, test } from "vitest"',
  'import { twice } from "./shared"',
  '',
  'test("doubles",   () => { expect(twice(4)).toBe(8) }) // spaced my way',
  '',
].join('\r\n');

const project = inlineProject({
  'testwright.config.json': '{ "testPath": "{dir}/{name}.test.{ext}", "maxTestsPerFunction": 2, "effort": 0.3 }',
  'vitest.config.js': "export default { test: { setupFiles: 'prepare.js' } };",
  'prepare.js': 'globalThis.fixtures = { net: 10 };',
  'src/rates.ts': 'export declare function rate(): number;',
  'src/price.ts': `import { rate } from './rates';
    export const gross = (net: number) => net * rate();
    export function later(work: () => void) { setTimeout(work, 30 * 1000); }
    export const LIMIT = 6 * 7;
    export function open(size: number) { return { size: size + 1 }; }`,
  'src/checks/price.test.js': `
    import { afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
    import { gross, later, LIMIT, open } from '../price';
    vi.mock('../rates', () => ({ rate: () => 3 }));
    it('uses the mock and the set-up file', () => { expect(gross(fixtures.net)).toBe(30); });
    it('knows the limit', () => { expect(LIMIT).toBe(42); });
    describe('timers', () => {
      beforeEach(() => { vi.useFakeTimers(); });
      afterEach(() => { vi.useRealTimers(); });
      it('waits', () => {
        const work = vi.fn();
        later(work);
        vi.advanceTimersByTime(29_999);
        expect(work).not.toHaveBeenCalled();
        vi.advanceTimersByTime(1);
        expect(work).toHaveBeenCalledOnce();
      });
    });
    describe('checked only in a hook', () => {
      beforeAll(() => { expect(open(1)).toEqual({ size: 2 }); });
      it('runs', () => {});
    });`,
  'src/shared.ts': `export const twice = (count: number) => count * 2
export function grade(points: number): string {
  if (points > 90) throw new Error("too high")
  if (points > 80) throw new Error("high")
  if (points > 70) throw new Error("fair")
  return "low"
}`,
  'src/shared.test.ts': BY_HAND,
  'src/shaky.ts':
    'export const half = (count: number) => count / 2;\nexport const next = (count: number) => count + 1;',
  'src/checks/shaky.test.js': `import { expect, test } from 'vitest';
    import { half, next } from '../shaky';
    test('is wrong', () => { expect(half(4)).toBe(3); });
    test.skip('is skipped', () => { expect(next(1)).toBe(2); });`,
  'src/words/de.json': '{ "hello": "Hallo" }',
  'src/greet.js': `const tables = import.meta.glob('./words/*.json', { eager: true, import: 'default' });
    export const greet = (language) => tables[\`./words/\${language}.json\`].hello;`,
  'src/negate.js': 'export const negate = (count) => -count;',
  'src/checks/as-written.test.js': `import { expect, test } from 'vitest';
    import { greet } from '../greet';
    import { negate } from '../negate';
    test('greets', () => { expect(greet('de')).toBe('Hallo'); });
    test('runs as text', () => { negate(0); expect(new Function(\`return \${negate}\`)()(1)).toBe(-1); });`,
  'src/broken.js': "import 'not-installed';\nexport const third = (count) => count / 3;",
  'src/inlined.js': "import { negate } from './negate';\nexport const LOW = new Function(`return ${negate}`)()(1) - 1;",
  'src/Card.vue': '<template><p /></template>',
  'src/checks/unloadable.test.js': "import '../shaky';\nthrow new Error('no fixtures');",
});
let report: GenerateReport;

beforeAll(async () => {
  report = await project.generate();
});

test('code that mocks, timers, hooks and set-up files protect gets no new test, down to its constants', () => {
  const { mutants, status } = fileOf(report, 'src/price.ts');
  expect({ status, uncaught: mutants.total - mutants.caughtBefore }).toEqual({ status: 'unchanged', uncaught: 0 });
});

test('failing, skipped and unloadable tests protect nothing', () => {
  const shaky = fileOf(report, 'src/shaky.ts');
  expect(shaky.mutants.caughtBefore).toBe(0);
  expect(subjectsOf(shaky)).toEqual(['next']);
  expect(shaky.ignoredTests).toEqual([
    { file: 'src/checks/shaky.test.js', name: 'is wrong', reason: expect.stringContaining('expected 2 to be 3') },
    { file: 'src/checks/unloadable.test.js', reason: expect.stringContaining('no fixtures') },
  ]);
});

test('a test that only the probes break is not called failing, and its subject still gets tests', () => {
  const negate = fileOf(report, 'src/negate.js');
  expect(negate.ignoredTests).toEqual([
    expect.objectContaining({ name: 'runs as text', reason: expect.stringContaining("the limit is Testwright's") }),
  ]);
  expect(subjectsOf(negate)).toEqual(['negate']);
});

test('an import that only the probes break is not blamed on the code', () => {
  expect(fileOf(report, 'src/inlined.js').problem?.reason).toContain("this limit is Testwright's");
  expect(fileOf(report, 'src/broken.js').problem?.reason).toMatch(/^It cannot be imported: .*not-installed/);
});

test('a glob import works under the probes', () => {
  expect(fileOf(report, 'src/greet.js').mutants).toEqual({ total: 2, caughtBefore: 2, caughtAfter: 2 });
});

test('the totals hold the mutants of a file that failed, and components that have none are named', () => {
  expect(fileOf(report, 'src/broken.js')).toMatchObject({ status: 'failed', mutants: { total: 2, caughtAfter: 0 } });
  expect(report.unsupported).toEqual(['src/Card.vue']);
});

test('a function gets no more tests than the cap, and the others can be inspected', () => {
  const { tests, rejected } = fileOf(report, 'src/shared.ts');
  expect(tests.map(({ subject }) => subject)).toEqual(['grade', 'grade']);
  expect(rejected).toContainEqual(expect.objectContaining({ stage: 'cap', code: expect.stringContaining('grade(') }));
});

test('tests join a hand-written file in its style, and leave its text as it was', async () => {
  const merged = project.read('src/shared.test.ts');
  const start = BY_HAND.replace('expect, test', 'describe, expect, test').replace('{ twice }', '{ grade, twice }');
  expect(merged.slice(0, start.length)).toBe(start);
  expect(merged).not.toMatch(/[^\r]\n|;\r/);

  project.edit('src/shared.ts', (source) => `${source}\nexport const third = (count: number) => count / 3`);
  const [again, run] = [await project.generate(['src/shared.ts']), await project.vitest(['shared'])];

  expect(subjectsOf(again.files[0])).toEqual(['third']);
  expect(project.read('src/shared.test.ts').match(/^\uFEFF?import |^describe\("\w+"/gm)).toHaveLength(4);
  expect(run).toMatchObject({ code: 0, passed: 3 + again.testsWritten });
});

test('the hooks that a package adds as it loads hold for every test file that imports it', async () => {
  const file = (from: string) =>
    `import { show } from '${from}';\nimport { double } from './double';\n` +
    `test.each([1, 2])('shows %d', (n) => expect(show(double(n))).toEqual([n * 2]));\n`;
  const project = inlineProject({
    'vitest.config.ts': 'export default { test: { globals: true } };',
    'testwright.config.json': '{ "workers": 1 }',
    'node_modules/screen/index.js':
      'let shown = [];\nafterEach(() => void (shown = []));\nexports.show = (value) => (shown = [...shown, value]);\n',
    'node_modules/screen-kit/index.js': "exports.show = require('screen').show;\n",
    'src/double.js': 'export const double = (n) => n * 2;\n',
    'src/a.test.js': file('screen-kit'),
    'src/b.test.js': file('screen'),
  });
  expect(await project.report(['score'])).toMatchObject({ score: 100, passingTests: 4, ignoredTests: [] });
});

test('a test that needs its .env file counts, and never sees the real values', async () => {
  const project = inlineProject({
    '.gitignore': 'node_modules\n.env.test\n',
    '.env.test': 'ISSUER=accounts.made-up-company.test\n',
    'vitest.config.js': "export default { test: { setupFiles: 'prepare.js' } };",
    'prepare.js': `import { existsSync, readFileSync } from 'node:fs';
      import { parseEnv } from 'node:util';
      if (existsSync('.env.test')) Object.assign(process.env, parseEnv(readFileSync('.env.test', 'utf8')));`,
    'src/token.js': 'export const isOurs = (issuer) => Boolean(issuer) && issuer === process.env.ISSUER;\n',
    'src/token.test.js': `import { expect, test } from 'vitest';
      import { isOurs } from './token';
      test('knows its own', () => { expect(isOurs(process.env.ISSUER)).toBe(true); });
      test('shows the value', () => { expect(process.env.ISSUER.toUpperCase()).toBe(''); });`,
  });
  const scored = await project.report(['score']);
  expect(scored).toMatchObject({ passingTests: 1, ignoredTests: [{ name: 'shows the value' }] });
  expect(JSON.stringify(scored)).not.toMatch(/made-up-company/i);
});

test('a mutant that stops a package from loading the file again kills none of the others', async () => {
  const project = inlineProject({
    'node_modules/queues/index.js': `let isBroken = false;
      exports.declare = (name) => {
        isBroken ||= name === '';
        if (isBroken) throw new Error('A queue has no name');
        return name;
      };`,
    'src/mail.js': `import { declare } from 'queues';
      export const queue = declare('mail');
      export const sender = 'shop';`,
    'src/mail.test.js': `import { expect, test } from 'vitest';
      import * as mail from './mail';
      test('has a queue', () => { expect([mail.queue, typeof mail.sender]).toEqual(['mail', 'string']); });`,
  });
  const [{ mutantResults }] = (await project.report(['score'])).files;
  expect(mutantResults.map(({ status }) => status)).toEqual(['killed', 'survived']);
});

test('a set-up hook that loads a .env file holds no test back, and the tests set what they read', async () => {
  const project = inlineProject({
    '.env.test': 'GREETING=Servus\n',
    'vitest.config.js': "export default { test: { setupFiles: 'prepare.js' } };",
    'prepare.js': `import { existsSync, readFileSync } from 'node:fs';
      import { parseEnv } from 'node:util';
      import { beforeAll } from 'vitest';
      beforeAll(() => {
        if (existsSync('.env.test')) Object.assign(process.env, parseEnv(readFileSync('.env.test', 'utf8')));
      });`,
    'src/greet.js': "export const greet = (name) => `${process.env.GREETING ?? 'Hello'} ${name}`;\n",
  });
  const [file] = (await project.generate()).files;
  expect(file.rejected.filter(({ stage }) => stage === 'run')).toEqual([]);
  expect(file.status).toBe('written');
  expect(await project.vitest()).toMatchObject({ code: 0 });
});

test('a set-up hook that reaches outside is named once, and no search is spent under it', async () => {
  const project = inlineProject({
    'vitest.config.js': "export default { test: { setupFiles: 'prepare.js' } };",
    'prepare.js': `import { execSync } from 'node:child_process';
      import { beforeAll } from 'vitest';
      beforeAll(() => void execSync('echo migrating'));`,
    'src/double.js': 'export const double = (n) => n * 2;\n',
  });
  expect((await project.generate()).files).toMatchObject([
    { rejected: [], problem: { reason: expect.stringMatching(/set-up files reach outside.*child_process/) } },
  ]);
});

test('a worker that cannot clean up after a job says why, and an old DOM is cleaned up', async () => {
  const project = inlineProject({
    'vitest.config.js': "export default { test: { setupFiles: 'prepare.js' } };",
    'prepare.js': 'globalThis.document ??= { body: {} };',
    'src/double.js': 'export const double = (n) => n * 2;\n',
  });
  expect((await project.generate(['--dry-run'])).testsWritten).toBeGreaterThan(0);

  project.write('prepare.js', "globalThis.document ??= { get body() { throw new Error('no body'); } };");
  expect((await project.generate(['--budget', '20'])).files[0]!.problem?.reason).toContain('no body');
});

test("a test that only loads a password hasher's addon counts, and one that needs an addon says so", async () => {
  const project = inlineProject({
    'node_modules/bcrypt/index.js':
      "const addon = require('./lib.node');\nexports.hashSync = (text) => addon.encrypt(text);\n",
    'node_modules/bcrypt/lib.node': '',
    'node_modules/zipper/index.js': "module.exports = require('./lib.node');\n",
    'node_modules/zipper/lib.node': '',
    'src/users.js': `import { hashSync } from 'bcrypt';
      export const greet = (name) => \`Hello \${name}\`;
      export const protect = (password) => hashSync(password);`,
    'src/users.test.js': `import { expect, test } from 'vitest';
      import { greet, protect } from './users';
      test('greets', () => { expect(greet('Ada')).toBe('Hello Ada'); });
      test('protects', () => { expect(protect('a')).toHaveLength(60); });
      test('zips', async () => { expect((await import('zipper')).zip(greet('Ada'))).toBeDefined(); });`,
  });
  expect(await project.report(['score'])).toMatchObject({
    passingTests: 1,
    ignoredTests: [
      { name: 'protects', reason: 'cannot run confined: it attempted calling a native addon' },
      { name: 'zips', reason: expect.stringMatching(/^cannot run confined: .*"allowAddons"/) },
    ],
  });
});
