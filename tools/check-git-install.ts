// Installs the last commit from a git+file URL into a copy of the example, and checks that it generates passing tests.
// It builds the package from scratch, which is too slow for the test suite. Run it with: npx tsx tools/check-git-install.ts
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GenerateReport } from '@testwright/core';

const repository = new URL('..', import.meta.url);
const project = mkdtempSync(join(tmpdir(), 'testwright-git-'));
const run = (command: string, ...args: string[]): string =>
  execFileSync(command, args, { cwd: project, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

try {
  cpSync(new URL('examples/shop', repository), project, {
    recursive: true,
    filter: (path) => !/node_modules$|\.gen\.test\.ts$/.test(path),
  });
  run(
    'npm',
    'install',
    '--save-dev',
    '--no-audit',
    '--no-fund',
    `git+${repository.href}`,
    'vitest@4.1',
    '@types/node@20',
  );
  const { files, testsWritten } = JSON.parse(run('npx', '--no', 'testwright', 'generate', '--json')) as GenerateReport;
  assert.deepEqual(
    files.flatMap(({ problem }) => problem ?? []),
    [],
  );
  assert.ok(testsWritten > 0, 'No test was written.');
  run('npm', 'test');
  console.log(`Installed from git+${repository.href}, it wrote ${testsWritten} tests, and they pass.`);
} finally {
  rmSync(project, { recursive: true, force: true });
}
