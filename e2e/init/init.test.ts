import { stripVTControlCharacters } from 'node:util';
import { expect, test, vi } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { failure, scriptedServer } from '../support/scripted-server.ts';

test('adds the plugin and a working config, and a second run changes nothing', async () => {
  const before =
    '\uFEFFimport { defineConfig } from "vitest/config"\r\n\r\nexport default defineConfig({\r\n\ttest: {}, // ours\r\n})\r\n';
  const after = before
    .replace('config"', 'config"\r\nimport { testwright } from "testwright/vitest"')
    .replace('// ours', '// ours\r\n\tplugins: [testwright()],');
  const project = inlineProject({ 'vitest.config.ts': before, 'pnpm-lock.yaml': '', 'src/empty.ts': 'export {};' });

  const first = await project.report(['init'], { cwd: 'src' });
  expect(first).toMatchObject({ code: 0, packageManager: 'pnpm', commands: ['pnpm exec testwright generate'] });
  expect(project.read('vitest.config.ts')).toBe(after);

  project.edit('testwright.config.json', (text) => text.replace('{', '{ "exclude": ["src"],'));
  expect((await project.report(['init'])).steps).toEqual([
    { file: 'testwright.config.json', action: 'keep' },
    { file: 'vitest.config.ts', action: 'keep' },
  ]);
  expect(await project.generate()).toMatchObject({ code: 0, files: [] });
});

test("with no Vite config, the tsconfig decides what imports mean, for the project's own run too", async () => {
  const compilerOptions = { strict: true, target: 'es2022', module: 'esnext', moduleResolution: 'node', baseUrl: '.' };
  const project = inlineProject({
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, noEmit: true, skipLibCheck: true } }),
    'src/limit.ts': 'export const LIMIT = 10;',
    'src/stock.ts': "import { LIMIT } from 'src/limit';\nexport const order = (n: number) => Math.min(n, LIMIT) * 2;",
    'testwright.config.json': '{ "effort": 0.2 }',
  });
  expect((await project.generate(['src/stock.ts', '--dry-run'])).testsWritten).toBeGreaterThan(0);
  expect(project.exists('vitest.config.mjs')).toBe(false);

  const { testsWritten } = await project.generate(['src/stock.ts']);
  expect(await project.vitest()).toMatchObject({ code: 0, passed: testsWritten });
  expect((await project.report(['init'])).steps[1]).toMatchObject({ file: 'vitest.config.mjs', action: 'edit' });
  expect(await project.run('tsc', [])).toMatchObject({ code: 0 });
});

test("the plugin's types need nothing of the tsconfig", async () => {
  const project = inlineProject({
    'tsconfig.json': '{ "compilerOptions": { "noEmit": true, "moduleResolution": "node", "types": [] } }',
    'vite.config.ts': `import { testwright } from 'testwright/vitest';
testwright({ scope: 'changed', model: { name: 'coder' } });
// @ts-expect-error
testwright({ scope: 'some' });`,
  });
  const { code, stdout } = await project.run('tsc', ['--listFiles']);
  expect(stdout.split('\n').filter((line) => line && !line.includes('/typescript/lib/'))).toEqual([
    expect.stringContaining('testwright/dist/vitest.d.ts'),
    expect.stringContaining('vite.config.ts'),
  ]);
  expect(code).toBe(0);
});

test("names Plug'n'Play at once", async () => {
  const project = inlineProject({ '.pnp.cjs': '' });
  for (const command of ['init', 'generate'])
    expect(await project.testwright([command])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nodeLinker node-modules'),
    });
});

test('prints the lines to add to files that it cannot edit', async () => {
  const files = { 'vite.config.js': 'export default makeConfig();', '.testwrightrc': '{}', 'bun.lock': '' };
  const project = inlineProject(files);
  const { code, stdout } = await project.testwright(['init', '--provider', 'ollama', '--model', 'coder', '--no-check']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/\.testwrightrc was left as it is[^]*"name": "coder"/);
  expect(stdout).toMatch(
    /vite\.config\.js was left as it is[^]*plugins: \[testwright\(\)\][^]*bun x testwright generate/,
  );
  expect(Object.keys(files).map(project.read)).toEqual(Object.values(files));
});

test('writes nothing when the model does not answer', async () => {
  const server = await scriptedServer([failure(401, { message: 'Bad key' })]);
  const project = inlineProject({});
  const result = await project.testwright(['init', '--base-url', server.baseUrl, '--model', 'coder']);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Nothing was written') });
  expect([project.exists('testwright.config.json'), project.exists('vitest.config.mjs')]).toEqual([false, false]);
});

// `script` provides the terminal, and its flags differ elsewhere.
test.runIf(process.platform === 'linux')(
  'asks in a terminal, tries the model, and keeps the key out of the config',
  async () => {
    const server = await scriptedServer(['OK']);
    const project = inlineProject({ 'tsconfig.json': null, 'yarn.lock': '', '.env': 'MY_KEY=a-long-secret' });
    const terminal = project.start('script', ['-qec', 'stty cols 200 rows 50; testwright init', '/dev/null']);
    let screen = '';
    terminal.stdout!.on('data', (text) => (screen += stripVTControlCharacters(text)));
    const ARROW_UP = '\x1b[A';
    for (const [question, keys] of [
      ['Write tests while', ''],
      ['Add a skill and an MCP server', ''],
      ['Should a model', ARROW_UP],
      ["The server's address", server.baseUrl],
      ['The model', "o'clock"],
      ['The environment variable', 'MY_KEY'],
    ]) {
      await vi.waitFor(() => expect(screen).toContain(question), { timeout: 60_000 });
      terminal.stdin!.write(`${keys}\r`);
    }

    expect(await terminal.result).toMatchObject({ code: 0 });
    expect(screen).toMatch(/It answered[^]*Created vitest\.config\.mjs[^]*yarn exec testwright -- generate/);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer a-long-secret']);
    const { model } = JSON.parse(project.read('testwright.config.json'));
    expect(model).toEqual({ baseUrl: server.baseUrl, name: "o'clock", apiKeyEnv: 'MY_KEY' });
  },
);
