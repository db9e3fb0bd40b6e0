import { mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { configWith, GREET, OWN_TEST, SHIPPING, watching } from '../plugin/support.ts';
import { npmInstall } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';

/** Installs the product after `packages`, and checks that the project keeps its Vitest and its binary. */
function installBeside(packages: string[]): string {
  const folder = mkdtempSync(join(dirname(inject('installation')), 'older-'));
  const vitest = () => {
    const program = realpathSync(join(folder, 'node_modules/.bin/vitest'));
    return [program, JSON.parse(readFileSync(join(program, '../package.json'), 'utf8')).version];
  };
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  npmInstall(folder, packages);
  const before = vitest();
  npmInstall(folder, [inject('tarball')]);
  expect(vitest()).toEqual(before);
  return folder;
}

const TITLE = `export function title(text: string): string {
  return text.trim().toUpperCase();
}
`;

test('Vitest 2 on Vite 5, with a workspace file and options that are gone since', { timeout: 240_000 }, async () => {
  const installation = installBeside(['vitest@2.1.9', 'vite@5', '@vitest/ui@2.1.9', 'happy-dom@15']);
  const esm = (name: string) => JSON.stringify({ name, type: 'module', exports: './index.js' });
  const project = inlineProject(
    {
      'testwright.config.ts': 'export default { seed: 1 as number };',
      'vitest.config.ts': configWith("triggers: ['run', 'watch', 'build'], deadline: 600"),
      'vitest.workspace.ts': `export default ['packages/*', { test: { name: 'ui', include: [], browser: { enabled: true, name: 'chromium', provider: 'playwright' } } }].slice(0, process.env.WITH_BROWSER ? 2 : 1);`,
      'tsconfig.json': null,
      'packages/shop/vitest.config.ts': `export default { test: {
        setupFiles: './setup.js',
        environmentMatchGlobs: [['**/title*', 'happy-dom']],
        poolOptions: { forks: { singleFork: true } },
        deps: { inline: ['extensionless'] },
      } };`,
      // Only Vitest 2 lacks this matcher, so only the project's own runner refuses the tests of \`refused\`.
      'packages/shop/setup.js': `import 'matchers';
        import 'extensionless';
        import { afterEach, expect } from 'vitest';
        afterEach(({ task }) => {
          if (!('toBeOneOf' in expect(0)) && task.suite?.name === 'refused') throw new Error('not here');
        });`,
      'node_modules/matchers/package.json': esm('matchers'),
      'node_modules/matchers/index.js': "import './extend.js';",
      'node_modules/matchers/extend.js': `import { expect } from 'vitest';
        expect.extend({ toShout: (text) => ({ pass: text === 'HI', message: () => 'too quiet' }) });`,
      'node_modules/extensionless/package.json': esm('extensionless'),
      'node_modules/extensionless/index.js': "import './other';",
      'node_modules/extensionless/other.js': 'export {};',
      'packages/shop/src/shipping.ts': `${SHIPPING}export const refused = (count: number): number => count * 2;\n`,
      'packages/shop/src/title.ts': TITLE,
      'packages/shop/src/title.test.ts': `import { expect, test } from 'vitest';
        import { title } from './title';
        const earlier = localStorage.getItem('loaded') ?? (document.title || null);
        document.title = 'Shop';
        localStorage.setItem('loaded', 'yes');
        test('shouts', () => {
          expect(earlier).toBeNull();
          document.body.textContent = title(' hi ');
          expect(document.body.textContent).toShout();
        });`,
    },
    installation,
  );

  const score = await project.report(['score', 'packages/shop/src/title.ts'], { env: { WITH_BROWSER: '1' } });
  expect(score).toMatchObject({ score: 100, passingTests: 1 });

  const { files } = await project.generate();
  expect(JSON.stringify(files)).toContain('it fails under Vitest: ');
  expect(project.read('packages/shop/src/shipping.gen.test.ts')).toContain('shipping(50)');
  expect(project.read('packages/shop/src/shipping.gen.test.ts')).not.toContain('refused(');

  project.write('packages/shop/src/greet.ts', GREET);
  await project.run('vitest', ['list']);
  expect(project.exists('packages/shop/src/greet.gen.test.ts')).toBe(false);
  const { code, testResults } = await project.vitest();
  expect(code).toBe(0);
  expect(testResults.map(({ name }: { name: string }) => name)).toContain(
    project.path('packages/shop/src/greet.gen.test.ts'),
  );

  const plain = inlineProject(
    {
      'vite.config.ts': configWith('deadline: 600', "build: { lib: { entry: 'src/greet.ts', formats: ['es'] } }"),
      'src/greet.ts': GREET,
      'src/own.test.ts': OWN_TEST,
    },
    installation,
  );
  expect((await plain.run('vite', ['build'])).stdout).toContain('src/greet.gen.test.ts: wrote');
  const watcher = watching(plain, 'vitest', ['--watch']);
  await watcher.until('Up to date.');
  await watcher.after(() => plain.write('src/shipping.ts', SHIPPING), 'Answered the save of src/shipping.ts.');
  expect(plain.exists('src/shipping.gen.test.ts')).toBe(true);
  expect(readdirSync(plain.root).filter((name) => name.includes('timestamp'))).toEqual([]);
});

// Unless told otherwise, npm upgrades a project's `^4.0.18` to any 4.1 that a dependency asks for.
describe.each(['3.2.4', '4.0.18'])('Vitest %s', (version) => {
  let installation: string;
  beforeAll(() => void (installation = installBeside([`vitest@${version}`])));

  test('stays as it is, and the plugin writes tests that it passes', async () => {
    const project = inlineProject(
      { 'vitest.config.ts': configWith("triggers: ['run'], deadline: 600"), 'src/shipping.ts': SHIPPING },
      installation,
    );
    expect(await project.vitest()).toMatchObject({ code: 0, passed: 2 });
  });

  if (version !== '3.2.4') return;

  test('is confined in the final run, whatever its config asks for', async () => {
    const project = inlineProject(
      {
        '.env': 'VITE_API_KEY=not-for-tests',
        '.env.example': 'VITE_API_URL=https://api.example.com',
        'vitest.config.js': `export default { test: {
        pool: 'threads', globalSetup: './once.config.js', setupFiles: './each.setup.js',
        reporters: ['junit'], outputFile: 'junit.xml',
        projects: [{ extends: true, test: { name: 'unit', isolate: false } }],
      } };`,
        'once.config.js': `import { writeFileSync } from 'node:fs';
        export default () => writeFileSync('set-up', '');`,
        // Only Vitest 3 lacks \`expect.assert\`, so only the final run attempts the write, and swallows the refusal.
        'each.setup.js': `import fs from 'node:fs';
        import { beforeEach, expect } from 'vitest';
        if (!import.meta.env.VITE_API_URL) throw new Error('VITE_API_URL is not set');
        beforeEach(({ task }) => {
          if (import.meta.env.VITE_API_KEY?.startsWith('not-')) throw new Error('a secret came through');
          try { if (!expect.assert && task.suite?.name === 'stamp') fs.writeFileSync('stamped', ''); } catch {}
        });`,
        'src/numbers.ts': `export const double = (n: number): number => n * 2;
        export const stamp = (n: number): number => n + 1;`,
        'src/only-stamp.ts': 'export const stamp = (n: number): number => n - 1;',
      },
      installation,
    );
    const [numbers, onlyStamp] = (await project.generate()).files;
    expect(numbers.tests).toEqual([expect.objectContaining({ subject: 'double' })]);
    expect(onlyStamp.rejected).toContainEqual(
      expect.objectContaining({ stage: 'proof', reason: 'it fails under Vitest: it attempted fs.writeFileSync' }),
    );
    expect(['stamped', 'set-up', 'junit.xml', 'src/only-stamp.gen.test.ts'].filter(project.exists)).toEqual([]);
  });

  test('has its tests judged as it runs them in this shell, whatever one file leaves to the next', async () => {
    const suite = (name: string, code: string) => `import { expect, it, vi } from 'vitest';
      import { ${name} } from './${name}.js';
      ${code}`;
    const project = inlineProject(
      {
        'tsconfig.json': null,
        'testwright.config.json': '{ "workers": 1 }',
        'node_modules/counter/package.json': '{ "name": "counter" }',
        'node_modules/counter/index.js': 'let count = 0; exports.next = () => ++count;',
        'src/build.js': 'export const build = (Client) => new Client().id;',
        'src/build.test.js': suite(
          'build',
          "it('builds', () => { expect(build(vi.fn(() => ({ id: 7 })))).toBe(7); }, { retry: 1 });",
        ),
        'src/first.js': "import { next } from 'counter';\nexport const first = () => next();",
        'src/first.test.js': suite('first', "it('is first', () => expect(first()).toBe(1));"),
        'src/first-too.test.js': suite('first', "it('is first too', () => expect(first()).toBe(1));"),
        'src/logged.js':
          "import { Worker } from 'node:worker_threads';\nnew Worker('', { eval: true });\nexport const logged = () => 1;",
        'src/logged.test.js': suite('logged', "it('logs', () => expect(logged()).toBe(1));"),
        'src/only-in-ci.test.js': suite(
          'logged',
          "it.runIf(process.env.CI)('runs in CI', () => expect(logged()).toBe(1));",
        ),
        'src/plain.test.js': suite(
          'build',
          "it('is on 3', () => expect(expect.assert ?? build(class { id = 1 })).toBe(1));",
        ),
      },
      installation,
    );

    const report = await project.report(['score'], { env: { CI: 'true' } });

    expect(report.passingTests).toBe(5);
    expect(report.ignoredTests).toContainEqual(
      expect.objectContaining({ name: 'is on 3', reason: expect.stringContaining("the limit is Testwright's") }),
    );
    expect(JSON.stringify(report.ignoredTests)).not.toContain('fails');
  });
});
