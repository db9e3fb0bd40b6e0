import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { failure, scriptedServer } from '../support/scripted-server.ts';
import { configFor, DIGEST, KEY, OPENS, VAULT } from './fixtures.ts';

const FILES = { 'src/digest.ts': DIGEST, 'src/vault.ts': VAULT, 'src/chest.ts': VAULT.replace('treasure', 'gold') };
const PATHS = ['src/vault.ts', 'src/chest.ts'];

test('a refused key or the token cap stops model work, search still writes, and the next run carries on', async () => {
  const server = await scriptedServer([
    failure(401, { message: `Incorrect API key: ${KEY}` }),
    failure(429, { code: 'rate_limit_exceeded' }, { 'retry-after-ms': '1' }),
    '',
    OPENS.replace("toBe('treasure')", 'toMatch(/^(treasure|gold)$/)'),
  ]);
  const project = inlineProject({
    ...FILES,
    '.env': `MY_LLM=${KEY}`,
    'testwright.config.json': configFor(server, { apiKeyEnv: 'MY_LLM' }),
  });

  const { code, stdout, stderr } = await project.testwright(['generate', ...PATHS]);
  expect(code).toBe(2);
  expect(server.requests).toHaveLength(1);
  expect((stdout + stderr).match(/refused access.*MY_LLM/g)).toHaveLength(1);
  expect(stdout + stderr).not.toContain(KEY);
  for (const name of ['vault', 'chest']) expect(project.read(`src/${name}.gen.test.ts`)).toContain("'locked'");

  const config = project.read('testwright.config.json');
  project.write('testwright.config.json', configFor(server, { apiKeyEnv: 'MY_LLM', maxTokensPerRun: 100 }));
  expect(await project.generate([PATHS[0]!])).toMatchObject({ code: 0, model: { requests: 0, isCapped: true } });
  project.write('testwright.config.json', config);

  // The rate limit is waited out, and the empty reply costs the other file nothing.
  expect(await project.generate(PATHS)).toMatchObject({
    code: 0,
    model: { requests: 3, kept: 1, passedOver: [{ subject: 'open', reason: expect.stringContaining('empty') }] },
  });
});

test('--prompt-only shows a prompt that fits a small window, and calls and writes nothing', async () => {
  const server = await scriptedServer([OPENS]);
  const filler = '  // This line is only here to make the function long.\n'.repeat(300);
  const project = inlineProject({
    'src/digest.ts': DIGEST,
    'src/vault.ts': VAULT.replace('  return', `${filler}  return`),
    'testwright.config.json': configFor(server, { systemPrompt: 'Be brief.', namingStyle: 'should ... when ...' }),
  });

  const { stdout } = await project.testwright(['generate', 'src/vault.ts', '--prompt-only']);
  expect(stdout).toMatch(/Be brief\.\n.*should \.\.\. when[^]*…\n[^]*`'treasure'` → #/);
  expect(Number(/1 prompt of about (\d+) tokens/.exec(stdout)![1])).toBeLessThan(3072);
  expect(server.requests).toEqual([]);
  expect(project.exists('src/vault.gen.test.ts')).toBe(false);
});

test('a broken environment costs no request', async () => {
  const server = await scriptedServer([OPENS]);
  const project = inlineProject({ ...FILES, 'testwright.config.json': configFor(server) });
  project.write('vitest.config.js', `export default { test: { setupFiles: ['./setup.js'] } };`);
  project.write(
    'setup.js',
    `import { beforeEach } from 'vitest'; beforeEach(() => { throw new Error('no database'); });`,
  );
  const { model } = await project.generate(['src/chest.ts']);
  expect(model.passedOver).toMatchObject([{ subject: 'open', reason: expect.stringContaining('no database') }]);
  expect(server.requests).toEqual([]);
});

test('--scenario with no model is refused', async () => {
  const { code, stderr } = await inlineProject(FILES).testwright(['generate', '--scenario', 'opens']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('--scenario needs a model')]);
});
