import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const BANDS = [10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
const GRADE = `export function grade(points: number): string {
${BANDS.map((limit) => `  if (points < ${limit}) return 'under ${limit}';`).join('\n')}
  return points > 100 ? 'top' : 'top';
}
`;
const testsOf = (limits: number[]) =>
  limits
    .map((limit) => `it('gives under ${limit}', () => { expect(grade(${limit - 10})).toBe('under ${limit}'); });`)
    .join('\n');

// One warm server serves them all, as it would an agent.
describe('an agent over MCP', { concurrent: false }, () => {
  const client = new Client({ name: 'agent', version: '1.0.0' });
  let project: ReturnType<typeof inlineProject>;

  async function call(name: string, input: Record<string, unknown>, options?: Parameters<Client['callTool']>[1]) {
    const { content, isError } = await client.callTool({ name, arguments: input }, { timeout: 300_000, ...options });
    return `${isError ? 'ERROR ' : ''}${(content[0] as { text: string }).text}`;
  }

  beforeAll(async () => {
    project = inlineProject({
      'src/grade.ts': GRADE,
      'src/half.ts': 'export const half = (amount: number) => amount / 2;\n',
      'testwright.config.json': '{ "effort": 0.1 }',
    });
    await project.commit();
    const cli = join(inject('installation'), 'node_modules/testwright/dist/cli.js');
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], cwd: project.root }),
    );
  });
  afterAll(() => client.close());

  test('malformed calls and paths outside the workspace are refused', async () => {
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
      'generate',
      'missing',
      'submit',
      'score',
      'catch',
    ]);
    expect(await call('missing', { paths: 'src' })).toMatch(/^ERROR .*paths/s);
    expect(await call('generate', { dry_run: true })).toMatch(/^ERROR .*dry_run/s);
    expect(await call('score', { page: 2 })).toMatch(/^ERROR .*has no page 2/);
    await expect(call('erase', {})).rejects.toThrow('erase');

    const neighbour = inlineProject({ 'src/a.ts': 'export const a = () => 1;' });
    symlinkSync(neighbour.path('src'), project.path('link'), 'junction');
    for (const path of ['../absent.ts', neighbour.path('src/a.ts'), 'link/a.ts'])
      expect(await call('submit', { source: 'src/half.ts', file: path })).toMatch(
        /^ERROR .*lies outside the workspace/,
      );
  });

  test('a call shows progress and can be cancelled, and then writes nothing', async () => {
    const caller = new AbortController();
    const cancelled = call(
      'generate',
      { paths: ['src/grade.ts'] },
      { signal: caller.signal, onprogress: () => caller.abort('enough') },
    );
    await expect(cancelled).rejects.toThrow('enough');
    expect(await call('submit', { code: 'it(' })).toMatch(/^ERROR Name the source/);
    expect(await call('submit', { source: 'src/half.ts', code: 'it(' })).toMatch(/^ERROR The code does not parse/);
    expect(project.exists('src/grade.gen.test.ts')).toBe(false);
  });

  test('two calls at once each get their own answer', async () => {
    const [generated, missing] = await Promise.all([call('generate', { paths: ['src/half.ts'] }), call('missing', {})]);
    expect(generated).toContain('src/half.gen.test.ts');
    expect(missing).toMatch(
      /^\d+ mutants left to kill in 1 file\.[^]*## src\/grade\.ts[^]*`points < 10` → #\d+ `true`/,
    );
  });

  test('a second submit adds to the first', async () => {
    for (const limits of [BANDS.slice(0, 5), BANDS.slice(5)])
      expect(await call('submit', { source: 'src/grade.ts', code: testsOf(limits) })).toContain('Kept 5 of 5 tests');
    expect(await project.vitest(['src/grade.gen.test.ts'])).toMatchObject({ code: 0, passed: 10 });
  });

  test('an opinion takes a mutant off the list and leaves the score alone', async () => {
    const input = { paths: ['src/grade.ts'] };
    const before = await call('missing', input);
    const [, number] = /`points > 100` → #(\d+)/.exec(before)!;
    const code = `// EQUIVALENT ${number}: both give top`;
    expect(await call('submit', { source: 'src/grade.ts', code })).toContain('1 mutant noted as equivalent');
    const after = await call('missing', input);
    expect(after).toMatch(new RegExp(`^${parseInt(before) - 1} mutants left.*Another 1 survive`));
    expect(after).not.toContain(`#${number} `);
    const [, survived, uncovered] = /(\d+) survived, (\d+) not covered/.exec(await call('score', input))!;
    expect(Number(survived) + Number(uncovered)).toBe(parseInt(before));
  });

  test('an edit on disk is noticed', async () => {
    project.write('src/half.ts', 'export const half = (amount: number) => (amount === 13 ? 0 : amount / 2);\n');
    expect(await call('missing', { changed: true, paths: ['src/half.ts'] })).toContain('`amount === 13` → ');
    expect(await call('catch', { threshold: 'low' })).toContain('half(13)');
  });
});
