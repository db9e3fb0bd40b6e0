import { execFileSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { npmInstall, VITEST_VERSION } from '../support/install.ts';
import { inlineProject } from '../support/project.ts';

const CLI = join(inject('installation'), 'node_modules/testwright/dist/cli.js');

test("a project's browser has the last word on each test, and reaches no other server", async () => {
  const tools = mkdtempSync(join(inject('installation'), 'browser-'));
  writeFileSync(join(tools, 'package.json'), '{ "private": true }');
  npmInstall(tools, [
    `vitest@${VITEST_VERSION}`,
    `@vitest/browser-playwright@${VITEST_VERSION}`,
    'playwright@1',
    'happy-dom@20',
  ]);
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const project = inlineProject(
    {
      'tsconfig.json': null,
      'testwright.config.json': '{ "effort": 0.2 }',
      'vitest.config.js': `import { playwright } from '@vitest/browser-playwright';
        export default { test: { setupFiles: './each.setup.js', browser: {
          enabled: true, provider: playwright(${JSON.stringify({ launchOptions: { executablePath } })}), instances: [{ browser: 'chromium' }] } } };`,
      // The same server under another name is another origin.
      'each.setup.js': `import { beforeEach } from 'vitest';
        beforeEach(async ({ task }) => {
          if (!window.happyDOM && task.suite?.name === 'ping') await fetch('http://127.0.0.1:' + location.port).catch(() => {});
        });`,
      'src/page.js': `export const tagOf = () => document.createElement('p').tagName;
        export const isReal = () => !window.happyDOM;
        export const ping = (count) => count + 1;`,
    },
    tools,
  );

  const { stdout } = await project.run(process.execPath, [CLI, 'generate', '--json']);

  const [{ tests, rejected }] = JSON.parse(stdout).files;
  expect(tests).toEqual([expect.objectContaining({ subject: 'tagOf' })]);
  for (const [subject, reason] of [
    ['isReal', 'it fails under Vitest: expected true'],
    ['ping', 'it attempted a connection'],
  ])
    expect(rejected).toContainEqual(expect.objectContaining({ subject, reason: expect.stringContaining(reason!) }));
});
