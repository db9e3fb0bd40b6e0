import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { inlineProject } from '../support/project.ts';

const TWICE = 'export const twice = (count: number) => count * 2;';
const PATIENTLY = { timeout: 60_000, interval: 100 };

function processes(): { pid: number; parent: number; command: string }[] {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state!.startsWith('Z'))
    .map(([pid, parent, , ...words]) => ({ pid: Number(pid), parent: Number(parent), command: words.join(' ') }));
}

function descendantsOf(pid: number, all = processes()): ReturnType<typeof processes> {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

test.each(['SIGINT', 'SIGKILL'] as const)(
  '%s leaves no process and no half-written file, even with a worker stuck',
  async (signal) => {
    const project = inlineProject({
      'src/stuck.js': `process.title = 'stuck worker';
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      export const twice = (count) => count * 2;`,
      'tsconfig.json': null,
    });
    const cli = project.start('testwright', ['generate']);
    const started = await vi.waitFor(() => {
      const found = descendantsOf(cli.pid!);
      expect(found.map(({ command }) => command)).toContain('stuck worker');
      return found.map(({ pid }) => pid);
    }, PATIENTLY);

    cli.kill(signal);
    await cli.result;

    await vi.waitFor(() => expect(processes().filter(({ pid }) => started.includes(pid))).toEqual([]), PATIENTLY);
    expect(readdirSync(project.path('src'))).toEqual(['stuck.js']);
  },
);

test('the API sends events, stops on a signal, gives way to an edit, and leaves its caller as it was', async () => {
  const project = inlineProject({
    'src/edited.ts': TWICE,
    'src/twice.ts': TWICE,
    // The formatter runs after a test file is read and before it is written, which is when a user might save it.
    'prettier.config.cjs':
      "require('fs').writeFileSync(__dirname + '/src/edited.gen.test.ts', '// Mine.');\nmodule.exports = {};",
    'use.mjs': `
      import { existsSync } from 'node:fs';
      import { generate, TestwrightError } from 'testwright';
      const environment = JSON.stringify(process.env);
      const stop = new AbortController();
      const onEvent = ({ type }) => type === 'file-started' && stop.abort(new Error('Enough.'));
      const stopped = await generate({ signal: stop.signal, onEvent }).catch(({ message }) => message);
      const wroteAnyway = existsSync('src/twice.gen.test.ts');
      const refused = await generate({ config: { seed: 0.5 } }).catch((error) => error instanceof TestwrightError && error.code);
      const events = [];
      const { files } = await generate({ config: { workers: 1 }, onEvent: ({ type }) => events.push(type) });
      const outcomes = files.map(({ status, problem }) => problem?.code ?? status);
      console.log(JSON.stringify({ stopped, wroteAnyway, refused, events, outcomes, isSame: environment === JSON.stringify(process.env) }));`,
  });

  const { code, stdout, stderr } = await project.run('node', ['use.mjs']);

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(JSON.parse(stdout)).toEqual({
    stopped: 'Enough.',
    wroteAnyway: false,
    refused: 'BAD_CONFIG',
    events: ['planned', 'file-started', 'file-finished', 'file-started', 'file-finished'],
    outcomes: ['CONCURRENT_EDIT', 'written'],
    isSame: true,
  });
  expect(project.read('src/edited.gen.test.ts')).toBe('// Mine.');
});

test('a budget holds while an existing test runs', async () => {
  const project = inlineProject({
    'src/twice.ts': TWICE,
    'src/twice.test.ts': `import { test } from 'vitest';
      import './twice';
      test.each([1, 2, 3, 4, 5, 6, 7, 8])('waits %i', () => new Promise((resolve) => setTimeout(resolve, 3000)));`,
  });
  const { files, seconds } = await project.generate(['--budget', '4']);
  expect(files.filter(({ status }) => status !== 'deferred')).toEqual([]);
  expect(seconds).toBeLessThan(6);
});
