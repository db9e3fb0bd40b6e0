/**
 * Generates tests for each project of examples/workspace with no model, and has StrykerJS score them. Build first.
 *
 *   npx tsx tools/bench/example.ts [--only PATH] [PROJECT...]
 *
 * It works in a temporary copy, and prints one line of JSON per project. `--only` limits both tools to one source file.
 * Memory is the peak of the summed resident sizes of the command and all its descendants.
 */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { MutationTestResult } from 'mutation-testing-report-schema';

const STRYKER = ['@stryker-mutator/core@9.6.1', '@stryker-mutator/vitest-runner@9.6.1'];
const SAMPLE_MS = 250;

const repository = fileURLToPath(new URL('../..', import.meta.url));
const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
const workspace = mkdtempSync(join(tmpdir(), 'testwright-example-'));

function treeMemoryMib(root: number): number {
  const rows = execFileSync('ps', ['-eo', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number) as [pid: number, parent: number, kib: number]);
  const family = new Set([root]);
  for (const member of family) for (const [pid, parent] of rows) if (parent === member) family.add(pid);
  return Math.round(rows.reduce((sum, [pid, , kib]) => sum + (family.has(pid) ? kib : 0), 0) / 1024);
}

async function measure(tool: string, args: string[], cwd: string): Promise<{ seconds: number; peakMib: number }> {
  const started = performance.now();
  const child = spawn(join(workspace, 'node_modules/.bin', tool), args, { cwd, stdio: ['ignore', 2, 2] });
  let peakMib = 0;
  const sampler = setInterval(() => (peakMib = Math.max(peakMib, treeMemoryMib(child.pid!))), SAMPLE_MS);
  const [code] = await once(child, 'close').finally(() => clearInterval(sampler));
  if (code !== 0) throw new Error(`${tool} exited with ${code} in ${cwd}.`);
  return { seconds: Math.round((performance.now() - started) / 100) / 10, peakMib };
}

async function bench(project: string): Promise<object> {
  const cwd = join(workspace, 'apps', project);
  const generate = await measure(
    'testwright',
    ['generate', '--no-model', ...(options.only ? [options.only] : [])],
    cwd,
  );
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
  const stryker = await measure('stryker', ['run', 'stryker.json'], cwd);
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
