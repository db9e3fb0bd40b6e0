import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { scriptedServer } from '../support/scripted-server.ts';
import { manifest, nxWorkspace, tsconfig } from './workspace.ts';

const FILES = {
  'packages/money/package.json': manifest('money', { exports: './src/money.ts' }),
  'packages/money/tsconfig.json': tsconfig(),
  'packages/money/vitest.config.ts': 'export default {};\n',
  'packages/money/testwright.config.json': '{ "testPath": "src/{name}.spec.{ext}" }',
  'packages/money/src/money.ts': 'export const cents = (euros: number) => euros * 100;\n',
  // A fixture with a Vite config is no project, and has no name to be one.
  'packages/money/fixtures/site/vite.config.js': 'export default {};\n',

  'packages/app/tsconfig.json': tsconfig({ paths: { '~/*': ['./src/*'] } }),
  'packages/app/vite.config.ts': `export default {
  resolve: { tsconfigPaths: true },
  build: { lib: { entry: 'src/shipping.ts', formats: ['es'] } },
};
`,
  'packages/app/src/fee.ts': 'export type Fee = number;\nexport const FEE: Fee = 5;\n',
  'packages/app/src/shipping.ts': `import { cents } from 'money';
import { FEE } from '~/fee';
export const shipping = (total: number) => (total >= 50 ? 0 : cents(FEE));
`,
  'packages/app/testwright.config.json': '{ "exclude": ["src/fee.ts"], "plugin": { "deadline": 100 } }',
};
const APP_TEST = 'packages/app/src/shipping.gen.test.ts';
const MONEY_TEST = 'packages/money/src/money.spec.ts';

describe.each(['npm', 'pnpm'] as const)('in a workspace of %s', (manager) => {
  let workspace: Awaited<ReturnType<typeof nxWorkspace>>;
  let appTests: string;

  beforeAll(async () => {
    const dependencies = { money: manager === 'pnpm' ? 'workspace:*' : '*' };
    workspace = await nxWorkspace(manager, {
      ...FILES,
      'packages/app/package.json': manifest('app', { dependencies }),
    });
    expect(await workspace.nx(['g', 'testwright:init', '--projects=app'])).toMatchObject({ code: 0 });
    await workspace.commit();
  });

  test("`nx run` writes one project's tests, through its aliases and workspace links", async () => {
    expect(await workspace.nx(['run', 'app:gen-tests'])).toMatchObject({ code: 0 });
    appTests = workspace.read(APP_TEST);
    expect(appTests).toContain('toBe(500)');
    expect(workspace.exists(MONEY_TEST)).toBe(false);
    await workspace.commit();
  });

  test('`vite build` writes the same tests as Nx did', async () => {
    rmSync(workspace.path(APP_TEST));
    expect(await workspace.run(workspace.bin('vite'), ['build'], { cwd: 'packages/app' })).toMatchObject({ code: 0 });
    expect(workspace.read(APP_TEST)).toBe(appTests);
  });

  // What follows does not depend on the package manager.
  if (manager === 'pnpm') return;

  test('`nx affected` takes a changed project and its dependents, each with its own config', async () => {
    workspace.edit('packages/money/src/money.ts', (text) => `// Converts.\n${text}`);
    const { code, output } = await workspace.nx(['affected', '-t', 'gen-tests']);
    expect(output).toMatch(/^app +1 +0 .* unchanged\nmoney +1 +[1-9] .* written$/m);
    expect(code).toBe(0);
    expect(workspace.read(MONEY_TEST)).toContain("describe('cents'");
  });

  test('`vitest --watch` writes and runs the tests of a saved file', async () => {
    const vitest = workspace.start(workspace.bin('vitest'), ['--watch'], { cwd: 'packages/app' });
    onTestFinished(async () => void (vitest.kill(), await vitest.result));
    let screen = '';
    vitest.stdout!.on('data', (text) => (screen += text));
    const sees = (pattern: RegExp) => vi.waitFor(() => expect(screen).toMatch(pattern), { timeout: 90_000 });

    await sees(/Waiting for file changes/);
    workspace.write('packages/app/src/age.ts', 'export const isAdult = (age: number) => age >= 18;\n');
    await sees(/✓ .*src\/age\.gen\.test\.ts/);
    expect(workspace.read('packages/app/src/age.gen.test.ts')).toContain('isAdult(18)');
  });

  test('the generator keeps comments, and can be repeated', async () => {
    const { code, output } = await workspace.nx(['g', 'testwright:init', '--projects=app']);
    expect(code).toBe(0);
    expect(output).not.toMatch(/CREATE|UPDATE/);
    expect(workspace.read('nx.json')).toBe(
      '{\n  // Ours.\n  "defaultBase": "main",\n  "plugins": ["testwright/nx"]\n}\n',
    );
  });

  test('the cacheable target restores its patch and report, and nothing else', async () => {
    const generated = workspace.read(MONEY_TEST);
    rmSync(workspace.path(MONEY_TEST));
    expect(await workspace.nx(['run', 'money:gen-tests-patch'])).toMatchObject({ code: 0 });
    rmSync(workspace.path('.testwright'), { recursive: true });

    expect((await workspace.nx(['run', 'money:gen-tests-patch'])).output).toContain('local cache');
    expect(workspace.exists(MONEY_TEST)).toBe(false);
    expect(workspace.read('.testwright/money/report.md')).toContain('src/money');
    await workspace.run('git', ['apply', '.testwright/money/tests.patch']);
    expect(workspace.read(MONEY_TEST)).toBe(generated);
  });

  test("hand-written targets work, and one project's failure stays its own", async () => {
    const target = (more: object) =>
      JSON.stringify({ targets: { 'gen-tests': { executor: 'testwright:gen-tests', ...more } } });
    workspace.write('libs/broken/project.json', target({}));
    workspace.write('libs/broken/vitest.config.js', 'throw new Error("No such plugin");');
    workspace.write('libs/cached/project.json', target({ cache: true, outputs: ['{projectRoot}/src'] }));
    workspace.write('libs/typo/project.json', target({ options: { chek: true } }));
    workspace.write('libs/custom/project.json', target({ options: { vitestConfig: 'unit.config.js' } }));
    workspace.write(
      'libs/custom/unit.config.js',
      'export default { test: { include: [`${process.env.TESTS}/*.test.js`] } };',
    );
    workspace.write('libs/custom/.env', 'TESTS=checks');
    workspace.write('.env', 'TESTS=elsewhere');
    workspace.write('libs/custom/src/twice.js', 'export const twice = (count) => count * 2;\n');

    const { code, output } = await workspace.nx(['run-many', '-t', 'gen-tests', '-p', 'broken,cached,custom,typo']);
    expect(output).toMatch(/^broken .* failed: VITEST_UNUSABLE\ncached .* failed: BAD_CONFIG\ncustom .* written$/m);
    expect(output).toContain('No such plugin');
    expect(output).toContain('has no option "chek"');
    expect(output).not.toMatch(/^\W*custom:gen-tests$/m);
    expect(code).toBe(1);
    expect(workspace.exists('libs/custom/checks/twice.gen.test.js')).toBe(true);

    rmSync(workspace.path('libs/custom/checks'), { recursive: true });
    const single = await workspace.nx(['run', 'custom:gen-tests', '--batch=false', '--check']);
    expect(single).toMatchObject({ code: 1, output: expect.stringContaining('Tests are missing for src/twice.js') });
  });

  test('projects take turns at one local model, each with the key of its own .env', async () => {
    let [open, mostOpen] = [0, 0];
    const server = await scriptedServer(async () => {
      mostOpen = Math.max(mostOpen, ++open);
      // A slow first reply gives the other project time to overlap, were it allowed to.
      if (server.requests.length === 1) await setTimeout(1500);
      open--;
      return 'No tests.';
    });
    const model = { baseUrl: server.baseUrl, name: 'coder', apiKeyEnv: 'KEY', writeAllTests: true, repairAttempts: 0 };
    workspace.write('.env', 'KEY=key-of-workspace');
    for (const name of ['left', 'right']) {
      workspace.write(`libs/${name}/project.json`, JSON.stringify({ name }));
      workspace.write(`libs/${name}/vitest.config.js`, 'export default {};');
      workspace.write(`libs/${name}/testwright.config.json`, JSON.stringify({ model }));
      workspace.write(`libs/${name}/.env`, `KEY=key-of-${name}`);
      workspace.write(`libs/${name}/src/${name}.js`, `export const ${name} = (count) => count * 2;\n`);
    }

    expect(await workspace.nx(['run-many', '-t', 'gen-tests', '-p', 'left,right', '--workers=2'])).toMatchObject({
      code: 0,
    });
    const keys = new Set(server.requests.map(({ headers }) => headers.authorization));
    expect(keys).toEqual(new Set(['Bearer key-of-left', 'Bearer key-of-right']));
    expect(mostOpen).toBe(1);
  });
});
