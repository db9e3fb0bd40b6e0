/**
 * Generates tests for published libraries with default settings, and has an outside judge score them. Build first.
 *
 *   npx tsx tools/bench/corpus.ts --judge JUDGE --work FOLDER [--no-mutation] [--repeat] [--interrupt SECONDS] [NAME...]
 *
 * JUDGE holds corpus.json, prepare.mjs and score.mjs. Each library is prepared once in FOLDER/NAME, and gives one line of JSON.
 * `--no-mutation` leaves StrykerJS out. `--repeat` generates again on one core, which a busy loop shares,
 * and compares the files byte for byte.
 * `--interrupt` sends Ctrl-C after that long and then resumes; the time given is the sum of both runs.
 */
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { GenerateReport } from '@testwright/core';
import { CLI, measure, median, rounded, type Measured } from '../support/measure.ts';

const TIMING_RUNS = 5;

interface Verdict {
  tests: number;
  branches: number;
  mutants?: number;
  mutationScore?: number;
  strykerSeconds?: number;
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    judge: { type: 'string' },
    work: { type: 'string' },
    'no-mutation': { type: 'boolean' },
    repeat: { type: 'boolean' },
    interrupt: { type: 'string' },
  },
});
if (!options.judge || !options.work) throw new Error('Usage: corpus.ts --judge JUDGE --work FOLDER [NAME...]');
const [judge, work] = [resolve(options.judge), resolve(options.work)];
const names =
  positionals.length > 0
    ? positionals
    : Object.keys(JSON.parse(readFileSync(join(judge, 'corpus.json'), 'utf8')) as object);

const git = (folder: string, ...args: string[]): string => execFileSync('git', args, { cwd: folder, encoding: 'utf8' });
const writtenFiles = (folder: string): string[] =>
  git(folder, 'ls-files', '-z', '--others', 'src').split('\0').filter(Boolean);
const contentsOf = (folder: string): string =>
  JSON.stringify(writtenFiles(folder).map((file) => [file, readFileSync(join(folder, file), 'utf8')]));
const bytesOf = (folder: string, files: string[]): number =>
  files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
const generate = (folder: string, stopAfterMs?: number): Promise<Measured> =>
  measure(process.execPath, [CLI, 'generate', '--json'], folder, stopAfterMs);

function reset(folder: string): void {
  git(folder, 'clean', '-fdq', 'src');
  rmSync(join(folder, 'node_modules/.cache/testwright'), { recursive: true, force: true });
}

async function medianSeconds(run: () => Promise<Measured>): Promise<number> {
  const times = [];
  for (let count = 0; count < TIMING_RUNS; count++) times.push((await run()).seconds);
  return median(times);
}

async function tinyRunSeconds(folder: string): Promise<number> {
  const file = join(folder, 'src/tiny.test.js');
  writeFileSync(file, "import { expect, it } from 'vitest';\nit('adds', () => expect(1 + 1).toBe(2));\n");
  return medianSeconds(() =>
    measure(join(folder, 'node_modules/.bin/vitest'), ['run', 'src/tiny.test.js'], folder),
  ).finally(() => rmSync(file));
}

async function isSameOnOneCore(folder: string): Promise<boolean> {
  const first = contentsOf(folder);
  reset(folder);
  const rival = spawn('taskset', ['-c', '0', process.execPath, '-e', 'for (;;);']);
  await measure('taskset', ['-c', '0', process.execPath, CLI, 'generate'], folder).finally(() => rival.kill());
  return contentsOf(folder) === first;
}

const rows: Record<string, unknown>[] = [];
for (const name of names) {
  const folder = join(work, name);
  if (!existsSync(folder)) execFileSync(process.execPath, [join(judge, 'prepare.mjs'), name, folder]);
  reset(folder);
  const tinySeconds = await tinyRunSeconds(folder);
  const interrupted = options.interrupt ? await generate(folder, Number(options.interrupt) * 1000) : undefined;
  const filesAtInterrupt = interrupted && writtenFiles(folder).length;
  const run = await generate(folder);
  const seconds = run.seconds + (interrupted?.seconds ?? 0);
  const { files, mutants } = JSON.parse(run.stdout) as GenerateReport;
  const rerunSeconds = await medianSeconds(() => generate(folder));
  const isRepeatable = options.repeat ? await isSameOnOneCore(folder) : undefined;

  const flags = options['no-mutation'] ? ['--no-mutation'] : [];
  const judged = execFileSync(process.execPath, [join(judge, 'score.mjs'), folder, ...flags], { encoding: 'utf8' });
  // The benchmark of `score` reuses this, so that StrykerJS need not run twice.
  writeFileSync(`${folder}.judge.json`, judged);
  const verdict = JSON.parse(judged) as Verdict;
  const row = {
    name,
    ...verdict,
    seconds: rounded(seconds),
    shareOfStryker: verdict.strykerSeconds && rounded(seconds / verdict.strykerSeconds, 2),
    killsPerTest: verdict.mutants && rounded((verdict.mutants * verdict.mutationScore!) / 100 / verdict.tests),
    sizeOfSource: rounded(
      bytesOf(folder, writtenFiles(folder)) /
        bytesOf(
          folder,
          files.map(({ source }) => source),
        ),
      2,
    ),
    ownMutants: mutants.total,
    ownScore: rounded((100 * mutants.caughtAfter) / mutants.total),
    msPerMutant: rounded((1000 * seconds) / mutants.total),
    peakMib: Math.max(run.peakMib, interrupted?.peakMib ?? 0),
    busyCores: rounded(run.busyCores),
    rerunOfTinyRun: rounded(rerunSeconds / tinySeconds, 2),
    failedFiles: files.filter(({ problem }) => problem).map(({ source, problem }) => `${source} ${problem!.code}`),
    filesAtInterrupt,
    isRepeatable,
  };
  rows.push(row);
  console.log(JSON.stringify(row));
}

const medians = ['mutationScore', 'branches', 'shareOfStryker', 'msPerMutant'].map((key) => [
  key,
  median(rows.map((row) => Number(row[key]))),
]);
console.log(JSON.stringify({ name: 'median', ...Object.fromEntries(medians) }));
