import { test } from 'vitest';
import { inlineProject } from '../support/project.ts';

// Escaped, or Vitest would obey them here.
const TEMPLATES = [
  '// \u0040vitest-environment jsdom',
  '// \u0040module-tag slow',
  '//# sourceMappingURL=a.map',
  "vi.mock('fs'); import.meta.vitest; import.meta.env.MODE",
];

const OWN_TEST = `import { expect, it } from 'vitest';
  import { run } from './cli';
  import { next } from './ids';
  import { size } from './read';
  it('has the real modules', async () => {
    expect(run('')).toBe('unknown');
    expect(next()).toBeGreaterThan(0);
    await expect(size('missing.txt')).rejects.toThrow('ENOENT');
  });`;

test("tests hold under the project's options, and leave its other tests alone", async ({ expect }) => {
  const project = inlineProject({
    'testwright.config.json': '{ "effort": 0.2 }',
    // Files run by name, so a hand-written one comes before the generated ones and another after them.
    'vitest.config.js': `import { BaseSequencer } from 'vitest/node';
      class ByName extends BaseSequencer {
        sort(files) { return files.toSorted((a, b) => a.moduleId.localeCompare(b.moduleId)); }
      }
      export default { test: {
        isolate: false, maxWorkers: 1, includeSource: ['src/*.ts'],
        sequence: { concurrent: true, hooks: 'parallel', sequencer: ByName },
        clearMocks: true, mockReset: true, restoreMocks: true, unstubEnvs: true, unstubGlobals: true,
        expect: { requireAssertions: true },
        fakeTimers: { toFake: ['setInterval'], shouldAdvanceTime: true },
      } };`,
    'data/dev.db': 'rows',
    'src/a.test.ts': OWN_TEST,
    'src/z.test.ts': OWN_TEST,
    'src/cli.ts': `import { wipe } from './wipe';
      export function run(command: string): string { if (command === 'reset') { wipe(); return 'done'; } return 'unknown'; }`,
    'src/wipe.ts': `import { rmSync } from 'node:fs';
      export function wipe(): void { rmSync('data/dev.db', { force: true }); }`,
    'src/ids.ts': 'let last = 0;\nexport function next(): number { last += 2; return last * 3; }',
    'src/read.ts': `import { readFile } from 'node:fs/promises';
      export async function size(path: string): Promise<number> { await Promise.resolve(); return (await readFile(path, 'utf8')).length > 3 ? 1 : 0; }
      export async function wait(ms: number): Promise<string> { await new Promise((done) => setTimeout(done, ms)); return ms > 10 ? 'long' : 'short'; }`,
    'src/template.ts': TEMPLATES.map(
      (text, index) =>
        `export const line${index} = (): string => ${JSON.stringify(text).replace('.vitest', '." + "vitest')};`,
    ).join('\n'),
  });

  const { files } = await project.generate();

  const subjects = files.flatMap(({ tests }: { tests: { subject: string }[] }) => tests.map(({ subject }) => subject));
  expect(subjects).toEqual(
    expect.arrayContaining(['run', 'wipe', 'next', 'size', 'wait', ...TEMPLATES.map((_, index) => `line${index}`)]),
  );
  const { code, testResults } = await project.vitest();
  expect(testResults.filter(({ status }: { status: string }) => status !== 'passed')).toEqual([]);
  expect(code).toBe(0);
  expect(project.read('data/dev.db')).toBe('rows');
});
