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

  project.edit('testwright.config.ts', (text) => text.replace('exclude: []', "exclude: ['src']"));
  expect((await project.report(['init'])).steps).toEqual([
    { file: 'testwright.config.ts', action: 'keep' },
    { file: 'vitest.config.ts', action: 'keep' },
  ]);
  expect(await project.generate()).toMatchObject({ code: 0, files: [] });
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
  expect([project.exists('testwright.config.ts'), project.exists('vitest.config.ts')]).toEqual([false, false]);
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
      ['Should a model', ARROW_UP],
      ["The server's address", server.baseUrl],
      ['The model', "o'clock"],
      ['The environment variable', 'MY_KEY'],
    ]) {
      await vi.waitFor(() => expect(screen).toContain(question), { timeout: 60_000 });
      terminal.stdin!.write(`${keys}\r`);
    }

    expect(await terminal.result).toMatchObject({ code: 0 });
    expect(screen).toMatch(/It answered[^]*Created vitest\.config\.js[^]*yarn exec testwright -- generate/);
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer a-long-secret']);
    const print = "console.log(JSON.stringify((await import('./testwright.config.mjs')).default.model))";
    const { stdout } = await project.run('node', ['--input-type=module', '-e', print]);
    expect(JSON.parse(stdout)).toEqual({ baseUrl: server.baseUrl, name: "o'clock", apiKeyEnv: 'MY_KEY' });
  },
);
