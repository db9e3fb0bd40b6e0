/**
 * Generates tests for each project of examples/workspace with no model, and has StrykerJS score them. Build first.
 *
 *   npx tsx tools/bench/example.ts [--only PATH] [PROJECT...]
 *
 * It works in a temporary copy, and prints one line of JSON per project. `--only` limits both tools to one source file.
 * Memory is the peak of the summed resident sizes of the command and all its descendants.
 */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { MutationTestResult } from 'mutation-testing-report-schema';
import { measure, rounded } from '../support/measure.ts';

const STRYKER = ['@stryker-mutator/core@9.6.1', '@stryker-mutator/vitest-runner@9.6.1'];

const repository = fileURLToPath(new URL('../..', import.meta.url));
const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
const workspace = mkdtempSync(join(tmpdir(), 'testwright-example-'));

async function run(tool: string, args: string[], cwd: string): Promise<{ seconds: number; peakMib: number }> {
  const { seconds, peakMib } = await measure(join(workspace, 'node_modules/.bin', tool), args, cwd);
  return { seconds: rounded(seconds), peakMib };
}

async function bench(project: string): Promise<object> {
  const cwd = join(workspace, 'apps', project);
  const generate = await run('testwright', ['generate', '--no-model', ...(options.only ? [options.only] : [])], cwd);
  // The entry point, which Testwright is told to ignore, counts against the score.
  const mutate = options.only ? [options.only] : ['src/**/*.{ts,tsx}', '!src/**/*.test.*'];
  const config = {
    testRunner: 'vitest',
    plugins: ['@stryker-mutator/vitest-runner'],
    mutate,
    inPlace: true,
    reporters: ['json'],
    jsonReporter: { fileName: 'mutation.json' },
    concurrency: 2,
    timeoutMS: 2000,
  };
  writeFileSync(join(cwd, 'stryker.json'), JSON.stringify(config));
  const stryker = await run('stryker', ['run', 'stryker.json'], cwd);
  const { files } = JSON.parse(readFileSync(join(cwd, 'mutation.json'), 'utf8')) as MutationTestResult;
  const statuses = Object.values(files).flatMap(({ mutants }) => mutants.map(({ status }) => status));
  const count = (...wanted: string[]): number => statuses.filter((status) => wanted.includes(status)).length;
  const mutants = count('Killed', 'Timeout', 'Survived', 'NoCoverage');
  return { project, mutants, score: Math.round((1000 * count('Killed', 'Timeout')) / mutants) / 10, generate, stryker };
}

try {
  cpSync(join(repository, 'examples/workspace'), workspace, { recursive: true });
  const npm = (cwd: string, ...args: string[]): string => execFileSync('npm', args, { cwd, encoding: 'utf8' }).trim();
  const tarball = npm(repository, 'pack', '--silent', '--ignore-scripts', '--pack-destination', workspace)
    .split('\n')
    .at(-1)!;
  npm(workspace, 'install', '--prefer-offline', '--no-audit', '--no-fund', '-D', join(workspace, tarball), ...STRYKER);
  for (const project of positionals.length > 0 ? positionals : readdirSync(join(workspace, 'apps')))
    console.log(JSON.stringify(await bench(project)));
} finally {
  rmSync(workspace, { recursive: true, force: true });
}
