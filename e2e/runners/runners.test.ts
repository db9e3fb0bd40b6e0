import { mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { expectGolden } from '../support/golden.ts';
import { npmInstall } from '../support/install.ts';
import { otherMachine } from '../support/other-machine.ts';
import { inlineProject } from '../support/project.ts';

const tools = mkdtempSync(join(inject('installation'), 'tools-'));
const within = (files: Record<string, string | null>) => inlineProject(files, tools);
const CLI = join(inject('installation'), 'node_modules/testwright/dist/cli.js');
const SIGN = 'export function sign(n: number): number {\n  return n < 0 ? -1 : 1;\n}\n';

async function generate(project: ReturnType<typeof within>, ...flags: string[]) {
  const { stdout, stderr } = await project.run(process.execPath, [CLI, 'generate', '--json', ...flags]);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

beforeAll(() => {
  writeFileSync(join(tools, 'package.json'), '{ "private": true }');
  npmInstall(tools, ['jest@30', '@swc/jest', '@swc/core', '@types/jest@30', '@biomejs/biome@2']);
});

test.concurrent('a Jest project gets Jest tests, which its own Jest has proven', async ({ expect }) => {
  const project = within({
    'package.json': JSON.stringify({
      jest: {
        transform: { '\\.ts$': '@swc/jest' },
        globalSetup: './once.config.js',
        testRegex: '\\.spec\\.ts$',
        moduleNameMapper: { '^@/(.*)$': '<rootDir>/src/$1' },
      },
    }),
    'src/sign.ts': SIGN,
    // Jest exits with 1 for this, whichever file it runs.
    'src/__snapshots__/deleted.spec.ts.snap': '',
    'once.config.js': "module.exports = () => require('node:fs').writeFileSync('set-up', '');",
    'src/sign.spec.ts': `import { sign } from '@/sign';
      it('signs', (done) => { expect([-1, 0, 1].map(jest.fn(sign))).toEqual([-1, 1, 1]); done(); });`,
    'src/notes.ts': `import { readFileSync } from 'node:fs';
      export function title(path: string): string { return readFileSync(path, 'utf8').toUpperCase(); }
      export function isJest(): boolean { return !('__vitest_worker__' in globalThis); }`,
    // Only the real Jest takes this path, and it swallows the refusal.
    'src/stamp.ts': `export function stamp(n: number): number {
        try { if (!('__vitest_worker__' in globalThis)) (process as any)['getBuiltin' + 'Module']('fs')['write' + 'FileSync']('stamped', ''); } catch {}
        return n + 1;
      }`,
  });
  const [notes, sign, stamp] = (await generate(project)).files;
  expect(sign).toMatchObject({ status: 'unchanged', ignoredTests: [] });
  expect(sign.mutants.caughtBefore).toBe(sign.mutants.total);
  expect(notes.rejected).toContainEqual(
    expect.objectContaining({ subject: 'isJest', reason: expect.stringContaining('fails under Jest') }),
  );
  expect(stamp.problem.reason).toContain('attempted fs.writeFileSync');
  expect(['stamped', 'set-up'].filter(project.exists)).toEqual([]);
  expect(project.read('src/notes.gen.spec.ts')).toContain("jest.mock('node:fs'");
  await expectGolden(expect, 'jest', project, ['notes.gen.spec.ts']);

  project.edit('src/notes.ts', (text) => text.replace("'utf8').toUpperCase()", "'latin1').toUpperCase() + '!'"));
  const updated = await project.run(process.execPath, [CLI, 'update', '--json']);
  expect(JSON.parse(updated.stdout)).toMatchObject({ testsUpdated: 1, testsLeftFailing: 0 });
  expect(project.read('src/notes.gen.spec.ts').match(/toHaveBeenCalled\w+|latin1/g)).toEqual([
    'toHaveBeenCalledTimes',
    'toHaveBeenCalledWith',
    'latin1',
  ]);
  expect((await project.run('jest', ['-u'])).code).toBe(0);
});

test.concurrent('existing Jest tests may replace what a source imports by name', async ({ expect }) => {
  const project = within({
    'package.json': JSON.stringify({ jest: { transform: { '\\.js$': '@swc/jest' }, globals: { SIDES: 6 } } }),
    'tsconfig.json': null,
    'node_modules/dice/index.js': "exports.roll = require('@jest/globals').jest.fn();",
    'node_modules/dice/macro.js': "throw new Error('This is for Babel');",
    'src/bonus.js': "import 'dice/macro';\nexport const bonus = () => Number.NaN;",
    'src/turn.js': `import { roll } from 'dice';
      import { bonus } from './bonus';
      export const turn = () => roll() * bonus();`,
    'src/turn.test.js': `import dice from 'dice';
      import * as bonuses from './bonus';
      import { turn } from './turn';
      it('multiplies', () => {
        jest.spyOn(dice, 'roll').mockReturnValue(SIDES);
        bonuses.bonus = () => 2;
        expect(turn()).toBe(12);
      });`,
  });
  const { stdout } = await project.run(process.execPath, [CLI, 'score', '--json', 'src/turn.js']);
  expect(JSON.parse(stdout)).toMatchObject({ ignoredTests: [], score: 100 });
});

test.concurrent('existing tests compare with the snapshots that Jest stored', async ({ expect }) => {
  const project = within({
    'package.json': JSON.stringify({ jest: { snapshotFormat: { printBasicPrototype: true } } }),
    'tsconfig.json': null,
    'src/tag.js': `exports.tag = (text) => ({ text: text.trim() });
      exports.refuse = () => { throw new Error('No "tags"'); };`,
    'src/tag.test.js': `const { tag, refuse } = require('./tag');
      describe('tags', () => describe('a > b', () => {
        it('trims', () => expect(tag(' a ')).toMatchSnapshot());
        it('refuses', () => expect(refuse).toThrowErrorMatchingSnapshot('hint'));
      }));`,
  });
  expect((await project.run('jest', ['--ci=false'])).code).toBe(0);

  const { stdout } = await project.run(process.execPath, [CLI, 'score', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ ignoredTests: [], passingTests: 2, score: 100 });
});

test.concurrent('a Jest mock that spreads the actual module also serves its default import', async ({ expect }) => {
  const project = within({
    'package.json': JSON.stringify({ jest: { transform: { '\\.js$': '@swc/jest' } } }),
    'tsconfig.json': null,
    'node_modules/tokens/package.json': '{}',
    'node_modules/tokens/index.js': "Object.assign(exports, { sign: () => 'real', trim: (text) => text.trim() });",
    'src/session.js': `import os from 'node:os';
      import tokens from 'tokens';
      export const open = (user) => [tokens.sign(), tokens.trim(user), os.hostname()];`,
    'src/session.test.js': `import { open } from './session';
      jest.mock('tokens', () => ({ ...jest.requireActual('tokens'), sign: () => 'mock' }));
      jest.mock('node:os', () => ({ ...jest.requireActual('node:os'), hostname: () => 'box' }));
      it('opens', () => expect(open(' ada ')).toEqual(['mock', 'ada', 'box']));`,
  });
  const { stdout } = await project.run(process.execPath, [CLI, 'score', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ ignoredTests: [], passingTests: 1, score: 100 });
});

test.concurrent("a test that passes under Jest is not called failing for its neighbour's addon", async ({ expect }) => {
  const project = within({
    'package.json': JSON.stringify({ jest: {} }),
    'tsconfig.json': null,
    'node_modules/bcrypt/package.json': '{}',
    'node_modules/bcrypt/index.js': "const addon = require('./lib.node');\nexports.hashSync = () => addon.encrypt();",
    'node_modules/bcrypt/lib.node': '',
    'src/users.js': "const { hashSync } = require('bcrypt');\nexports.protect = (text) => text && hashSync(text);",
    'src/users.test.js': `const { protect } = require('./users');
      const isJest = !('__vitest_worker__' in globalThis);
      it('protects', () => expect(isJest && protect('a')).toHaveLength(60));
      it('needs Jest', () => expect(isJest).toBe(true));
      it('is wrong', () => expect(protect('')).toBe(null));`,
  });
  const { stdout } = await project.run(process.execPath, [CLI, 'score', '--json']);
  expect(JSON.parse(stdout).ignoredTests).toMatchObject([
    { name: 'protects', reason: expect.stringContaining("the limit is Testwright's") },
    { name: 'needs Jest', reason: expect.stringContaining("the limit is Testwright's") },
    { name: 'is wrong', reason: expect.stringMatching(/^fails: /) },
  ]);
});

test.concurrent(
  "a package's hooks hold for every Jest test file, however it imports the package",
  async ({ expect }) => {
    const file = (from: string) => `import { show } from '${from}';
    import { double } from './double';
    test.each([1, 2])('shows %d', (n) => expect(show(double(n))).toEqual([n * 2]));`;
    const project = within({
      'package.json': JSON.stringify({ jest: { transform: { '\\.js$': '@swc/jest' } } }),
      'tsconfig.json': null,
      'testwright.config.json': '{ "workers": 1 }',
      'node_modules/screen/index.js':
        'let shown = [];\nafterEach(() => void (shown = []));\nexports.show = (value) => (shown = [...shown, value]);\n',
      'node_modules/screen-kit/index.js': "exports.show = require('screen').show;\n",
      'src/double.js': 'export const double = (n) => n * 2;\n',
      'src/a.test.js': file('screen-kit'),
      'src/b.test.js': file('screen'),
    });
    const { stdout } = await project.run(process.execPath, [CLI, 'score', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ score: 100, passingTests: 4, ignoredTests: [] });
  },
);

test.concurrent("imports are found in Jest's moduleDirectories, after packages", async ({ expect }) => {
  const project = within({
    'package.json': JSON.stringify({
      jest: { transform: { '\\.js$': '@swc/jest' }, moduleDirectories: ['node_modules', 'src'] },
    }),
    'tsconfig.json': null,
    'node_modules/rates/package.json': '{}',
    'node_modules/rates/index.js': 'exports.rate = 2;',
    'src/rates/index.js': 'export const rate = null;',
    'src/money/convert.js': "import { rate } from 'rates';\nexport const convert = (n) => n * rate;",
    'src/convert.test.js':
      "import { convert } from 'money/convert';\nit('converts', () => expect(convert(3)).toBe(6));",
  });
  const { stdout } = await project.run(process.execPath, [CLI, 'score', '--json', 'src/money/convert.js']);
  expect(JSON.parse(stdout)).toMatchObject({ score: 100, passingTests: 1, ignoredTests: [] });
});

test.concurrent('a CommonJS node:test project gets its own dialect, once', async ({ expect }) => {
  const project = within({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'tsconfig.json': null,
    'src/price.js': `exports.net = (n) => { if (n < 0) throw new RangeError('negative'); return n * 2; };
      exports.label = (n) => 'No. ' + n;
      exports.isNode = () => !('__vitest_worker__' in globalThis);`,
    'src/price.test.js': `const test = require('node:test'); const assert = require('node:assert');
      test('label', (t) => t.test('one', () => assert.equal(require('./price.js').label(1), 'No. 1')));`,
  });
  const [file] = (await generate(project)).files;
  expect([...new Set(file.tests.map(({ subject }: { subject: string }) => subject))]).toEqual(['price.net']);
  expect(file.rejected).toContainEqual(
    expect.objectContaining({ reason: expect.stringContaining('fails under node:test') }),
  );
  await expectGolden(expect, 'node-test', project, ['price.gen.test.js']);
  const text = project.read('src/price.gen.test.js');
  expect(text).toContain("const assert = require('node:assert/strict');");
  expect((await project.run(process.execPath, ['--test'])).code).toBe(0);

  project.edit('src/price.js', (source) => `${source}\n`);
  expect((await generate(project)).testsWritten).toBe(0);
  project.edit('src/price.js', (source) => source.replace('* 2', '* 3'));
  expect((await project.run(process.execPath, ['--test'])).code).toBe(1);
  project.edit('src/price.js', (source) => source.replace('negative', 'below zero'));
  await project.run(process.execPath, [CLI, 'update']);
  expect(project.read('src/price.gen.test.js')).toMatch(/assert\.throws\(.*below zero/);
  expect((await project.run(process.execPath, ['--test'])).code).toBe(0);
});

test.concurrent('tests pass Biome or are rejected by rule, and a todo is added once', async () => {
  const project = within({
    'biome.json': JSON.stringify({
      linter: {
        rules: { style: { noRestrictedGlobals: { level: 'error', options: { deniedGlobals: { Map: 'no' } } } } },
      },
    }),
    'src/sign.ts': `${SIGN}export function count(map: Map<string, number>): number {\n  return map.size + 1;\n}\n`,
    'src/hidden.ts': 'function twice(n: number): number {\n  return n * 2;\n}\nexport {};\n',
  });
  symlinkSync(join(tools, 'node_modules'), project.path('node_modules'));
  const [, sign] = (await generate(project, '--todo')).files;
  expect(sign.rejected).toContainEqual(
    expect.objectContaining({
      subject: 'count',
      stage: 'lint',
      reason: expect.stringContaining('noRestrictedGlobals'),
    }),
  );
  expect(project.read('src/sign.gen.test.ts')).toContain('describe("sign"');
  expect((await project.run('biome', ['check', 'src/sign.gen.test.ts'])).code).toBe(0);

  const text = project.read('src/hidden.gen.test.ts');
  expect(text).toMatch(/it\.todo\(.*Export it/);
  project.edit('src/hidden.ts', (source) => `${source}\n`);
  await generate(project, '--todo', 'src/hidden.ts');
  expect(project.read('src/hidden.gen.test.ts')).toBe(text);
});

test.concurrent('--install adds a missing helper, and carries on', async () => {
  const project = within({
    'package.json': '{ "type": "module", "dependencies": { "express": "^5" } }',
    '.npmrc': 'prefer-offline=true\naudit=false\n',
    'tsconfig.json': null,
    'src/app.js': `import express from 'express';
      export const app = express();
      app.get('/health', (request, response) => response.json({ isUp: true }));`,
  });
  expect((await generate(project, '--install')).testsWritten).toBeGreaterThan(0);
  expect(Object.keys(JSON.parse(project.read('package.json')).devDependencies)).toEqual(['supertest']);
});

test.concurrent('--install names a missing package manager, and writes what needs no package', async () => {
  const project = within({
    'package.json': '{ "type": "module", "packageManager": "bun@1.2.0", "dependencies": { "express": "^5" } }',
    'tsconfig.json': null,
    'testwright.config.json': '{ "effort": 0.2 }',
    'src/app.js':
      "import express from 'express';\nexport const app = express().get('/', (_, response) => response.end());",
    'src/twice.js': 'export const twice = (count) => count * 2;',
  });

  const { stderr } = await project.run(process.execPath, [CLI, 'generate', '--install'], { env: { PATH: tools } });

  expect(stderr).toContain('The project uses bun, which is not installed');
  expect(project.exists('src/twice.gen.test.js')).toBe(true);
});

test.concurrent('catch keeps a test for a CommonJS source under Jest', async () => {
  const project = within({
    'package.json': JSON.stringify({ scripts: { test: 'jest' }, jest: {} }),
    'src/fee.js': 'exports.fee = (total) => (total >= 50 ? 0 : 5);',
  });
  await project.commit();
  project.edit('src/fee.js', (text) => text.replace('>=', '>'));

  const { stdout } = await project.run(process.execPath, [CLI, 'catch', '--keep', '--json']);

  const [{ kept }] = JSON.parse(stdout).catches;
  expect(kept).toEqual({ testFile: expect.any(String) });
  expect(project.read(kept.testFile)).toContain('fee(50)).toBe(0)');
});

test.concurrent("tests run the real code under Jest's automock, resets and global fake timers", async ({ expect }) => {
  const jest = { automock: true, resetMocks: true, resetModules: true, fakeTimers: { enableGlobally: true } };
  const project = within({
    'package.json': JSON.stringify({ jest: { ...jest, transform: { '\\.ts$': '@swc/jest' } } }),
    'testwright.config.json': '{ "effort": 0.2 }',
    'src/notes.ts': `import { readFileSync } from 'node:fs';
      export function title(path: string): string { return readFileSync(path, 'utf8').toUpperCase(); }
      ${SIGN}`,
  });
  const [{ functions }] = (await generate(project)).files;
  expect(functions).toMatchObject([{ status: 'tested' }, { status: 'tested' }]);
  expect((await project.run('jest', [])).code).toBe(0);
});

test.concurrent("Jest's ES module mocks serve existing and new tests", async ({ expect }) => {
  const project = within({
    'package.json': '{ "type": "module", "scripts": { "test": "NODE_OPTIONS=--experimental-vm-modules jest" } }',
    'tsconfig.json': null,
    'testwright.config.json': '{ "effort": 0.2 }',
    'src/size.js': `import { statSync } from 'node:fs';
      export const isBig = (path) => statSync(path).size > 100;`,
    'src/size.test.js': `import { expect, it, jest } from '@jest/globals';
      jest.unstable_mockModule('node:fs', () => ({ statSync: () => ({ size: 5 }) }));
      const { isBig } = await import('./size.js');
      it('is small', () => expect(isBig('a')).toBe(false));
      it('lacks the rest', async () => expect((await import('node:fs')).rmSync).toBeUndefined());`,
  });
  const [size] = (await generate(project)).files;
  expect(size.ignoredTests).toEqual([]);
  expect(size.mutants.caughtBefore).toBeGreaterThan(0);
  expect(project.read('src/size.gen.test.js')).toContain("jest.unstable_mockModule('node:fs'");
  const jest = join(tools, 'node_modules/jest/bin/jest.js');
  expect((await project.run(process.execPath, ['--experimental-vm-modules', jest])).code).toBe(0);
});

test.concurrent(
  'a project whose browser does not start gets tests for the code that needs none',
  async ({ expect }) => {
    const project = within({
      'vitest.config.js': `export default { test: { browser: {
      enabled: true, provider: { name: 'never-started' }, instances: [{ browser: 'chromium' }] } } };`,
      'testwright.config.json': '{ "effort": 0.2 }',
      'src/sign.ts': SIGN,
      'src/wide.js': "export const isWide = (n) => typeof window !== 'undefined' && window.innerWidth > n;",
    });
    expect((await generate(project)).files).toMatchObject([
      { status: 'written' },
      { problem: { code: 'NEEDS_BROWSER', reason: expect.stringContaining('browser mode') } },
    ]);
  },
);

test.concurrent.for([
  { runner: 'jest', script: 'jest', command: ['jest'] },
  { runner: 'node:test', script: 'node --test', command: ['node', '--test'] },
])(
  'under $runner, inputs are set before the source is required',
  async ({ script, command: [command, ...args] }, { expect }) => {
    const project = within({
      'testwright.config.json': '{ "effort": 0.2, "lint": false }',
      'tsconfig.json': null,
      'package.json': JSON.stringify({ name: 'shop', private: true, scripts: { test: script } }),
      'src/shop.js': `if (!process.env.DATABASE_URL?.startsWith('postgres:')) throw new Error('DATABASE_URL is required');
const PORT = Number(process.env.PORT ?? 3000);
const IS_WEEKEND = new Date().getUTCDay() % 6 === 0;
exports.url = (path) => \`http://localhost:\${PORT}/\${path}\`;
exports.surcharge = (price) => (IS_WEEKEND ? price + 5 : price + 1);
exports.plan = () => (process.env.SHOP_TIER === 'gold' ? 'paid' : 'free');
exports.mode = () => (process.env.NODE_ENV === 'test' ? 'trial' : 'live');`,
    });
    await generate(project);

    expect(project.read('src/shop.gen.test.js').match(/^ +describe/gm)).toHaveLength(4);
    expect(await project.run(command!, args)).toMatchObject({ code: 0 });
    expect(await project.run(command!, args, otherMachine(project))).toMatchObject({ code: 0 });
  },
);
