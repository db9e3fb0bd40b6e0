import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { npmInstall } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';

const CLI = join(inject('installation'), 'node_modules/testwright/dist/cli.js');

test("the final run confines a project's own Vitest, whatever its config asks for", async () => {
  const tools = mkdtempSync(join(inject('installation'), 'vitest-3-'));
  writeFileSync(join(tools, 'package.json'), '{ "private": true }');
  npmInstall(tools, ['vitest@3.2']);
  const project = inlineProject(
    {
      '.env': 'VITE_API_KEY=not-for-tests',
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
        beforeEach(({ task }) => {
          if (import.meta.env.VITE_API_KEY?.startsWith('not-')) throw new Error('a secret came through');
          try { if (!expect.assert && task.suite?.name === 'stamp') fs.writeFileSync('stamped', ''); } catch {}
        });`,
      'src/numbers.ts': `export const double = (n: number): number => n * 2;
        export const stamp = (n: number): number => n + 1;`,
      'src/only-stamp.ts': 'export const stamp = (n: number): number => n - 1;',
    },
    tools,
  );
  const { stdout } = await project.run(process.execPath, [CLI, 'generate', '--json']);
  const [numbers, onlyStamp] = JSON.parse(stdout).files;
  expect(numbers.tests).toEqual([expect.objectContaining({ subject: 'double' })]);
  expect(onlyStamp.rejected).toContainEqual(
    expect.objectContaining({ stage: 'proof', reason: 'it fails under Vitest: it attempted fs.writeFileSync' }),
  );
  expect(['stamped', 'set-up', 'junit.xml', 'src/only-stamp.gen.test.ts'].filter(project.exists)).toEqual([]);
});
