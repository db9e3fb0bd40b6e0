/**
 * Measures `testwright catch` with no model. Build first.
 *
 *   npx tsx tools/bench/catch.ts [--faults 10] [--refactors 4] [--seed 1] FOLDER...
 *
 * Each folder is a prepared corpus library, which is cloned and left as it is. The counts are per library.
 * Edits are drawn by seed, one kind after another, from the model-written rules in catch/faults.ts and catch/refactors.ts.
 * The evidence is a model-written script of calls per library (catch/witnesses), run under plain Node, or else the folder's
 * own tests. A fault counts only if the evidence changes while the library still loads, and a refactor only if it stays the
 * same. No edit is chosen or dropped by what `catch` makes of it. The labels are thus model-labelled.
 */
import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { CatchReport } from '@testwright/core';
import { editsOf, type Rewrites, type TextEdit } from './catch/edits.ts';
import { FAULTS } from './catch/faults.ts';
import { REFACTORS } from './catch/refactors.ts';
import { median } from '../support/measure.ts';

const WITNESS_LIMIT_MS = 15_000;
const CATCH_LIMIT_MS = 300_000;
const DRAWS_PER_CASE = 12;
const BASELINE_RUNS = 3;
const VITEST = 'node_modules/vitest/vitest.mjs';

type Drawn = TextEdit & { file: string };

interface Result {
  isFault: boolean;
  isReported: boolean;
  /** Of a cold `vitest run` of one tiny test. */
  multiple: number;
}

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    faults: { type: 'string', default: '10' },
    refactors: { type: 'string', default: '4' },
    seed: { type: 'string', default: '1' },
  },
});

function run(
  cwd: string,
  command: string,
  args: string[],
  timeout?: number,
): SpawnSyncReturns<string> & { seconds: number } {
  const started = performance.now();
  const result = spawnSync(command, args, {
    cwd,
    timeout,
    killSignal: 'SIGKILL',
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { ...result, seconds: (performance.now() - started) / 1000 };
}

/** A seeded order that takes one edit of each kind in turn, so that no common kind crowds out the others. */
function draw(root: string, sources: string[], rewrites: Rewrites): Drawn[] {
  const ticket = (...parts: unknown[]): string => hash('sha1', JSON.stringify([options.seed, sources, parts]));
  const turns = new Map<string, number>();
  return sources
    .flatMap((file) =>
      editsOf(file, readFileSync(join(root, file), 'utf8'), rewrites).map((edit) => ({ ...edit, file })),
    )
    .map((edit) => ({ edit, ticket: ticket(edit.file, edit.start, edit.kind) }))
    .sort((a, b) => a.ticket.localeCompare(b.ticket))
    .map(({ edit }) => ({ edit, turn: turns.set(edit.kind, (turns.get(edit.kind) ?? 0) + 1).get(edit.kind)! }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ edit }) => edit);
}

/** What the library does now, or nothing if it does not get to the end. */
function evidenceIn(root: string, name: string, sources: string[]): string | undefined {
  const script = here(`catch/witnesses/${name}.mjs`);
  if (!existsSync(script)) {
    const { stdout } = run(root, process.execPath, [VITEST, 'run', '--reporter=json'], CATCH_LIMIT_MS);
    const [total, failed] = ['numTotalTests', 'numFailedTests'].map(
      (key) => new RegExp(`"${key}":(\\d+)`).exec(stdout)?.[1],
    );
    return Number(total) > 0 ? failed : undefined;
  }
  const entries = sources.toSorted((a, b) => Number(b === 'src/index.ts') - Number(a === 'src/index.ts'));
  const args = ['--import', import.meta.resolve('tsx'), here('catch/witness.mjs'), script, ...entries];
  const { status, stdout } = run(root, process.execPath, args, WITNESS_LIMIT_MS);
  return status === 0 ? stdout : undefined;
}

function tinyTestSeconds(root: string): number {
  const test = join(root, 'tiny.test.mjs');
  writeFileSync(test, "import { expect, it } from 'vitest';\nit('adds', () => expect(1 + 1).toBe(2));\n");
  const runs = Array.from({ length: BASELINE_RUNS }, () => run(root, process.execPath, [VITEST, 'run', test]));
  rmSync(test);
  if (runs.some(({ status }) => status !== 0)) throw new Error(`The tiny test fails in ${root}:\n${runs[0]!.stderr}`);
  return median(runs.map(({ seconds }) => seconds));
}

function measure(root: string, name: string): Result[] {
  const sources = run(root, 'git', ['ls-files', 'src'])
    .stdout.split('\n')
    .filter((file) => /\.[jt]s$/.test(file) && !/\.(d|test|spec)\.[jt]s$/.test(file));
  const expected = evidenceIn(root, name, sources);
  if (expected === undefined || expected !== evidenceIn(root, name, sources))
    throw new Error(
      `${name} has no steady evidence. Add tools/bench/catch/witnesses/${name}.mjs, or tests to its folder.`,
    );
  const baseline = tinyTestSeconds(root);

  function judge({ file, kind, start, end, text }: Drawn, isFault: boolean): Result | undefined {
    const source = readFileSync(join(root, file), 'utf8');
    if (isFault && source.slice(start, end).includes('\n')) return undefined;
    writeFileSync(join(root, file), source.slice(0, start) + text + source.slice(end));
    try {
      const evidence = evidenceIn(root, name, sources);
      if (evidence === undefined || (evidence !== expected) !== isFault) return undefined;
      rmSync(join(root, 'node_modules/.cache'), { recursive: true, force: true });
      const { status, stdout, stderr, seconds } = run(
        root,
        process.execPath,
        [here('../../dist/cli.js'), 'catch', '--no-model', '--json'],
        CATCH_LIMIT_MS,
      );
      const report = status === 0 || status === 1 ? (JSON.parse(stdout) as CatchReport) : undefined;
      // A run that fails is wrong either way.
      const isReported = report ? report.catches.length > 0 : !isFault;
      const line = source.slice(0, start).split('\n').length;
      const edit = isFault ? `${source.slice(start, end)} -> ${text}`.slice(0, 200) : undefined;
      const first = report?.catches[0];
      const verdict = isReported === isFault ? 'right' : 'WRONG';
      const shown = first && `${first.call} ${first.before}, ${first.after}`.slice(0, 200);
      const problem = report ? report.files.find((each) => each.problem)?.problem?.reason : stderr;
      console.log(
        JSON.stringify({
          verdict,
          library: name,
          kind,
          at: `${file}:${line}`,
          edit,
          seconds: Number(seconds.toFixed(2)),
          calls: report?.callsCompared,
          shown,
          problem,
        }),
      );
      return { isFault, isReported, multiple: seconds / baseline };
    } finally {
      writeFileSync(join(root, file), source);
    }
  }

  return [true, false].flatMap((isFault) => {
    const wanted = Number(isFault ? options.faults : options.refactors);
    const results: Result[] = [];
    for (const edit of draw(root, sources, isFault ? FAULTS : REFACTORS).slice(0, wanted * DRAWS_PER_CASE)) {
      const result = results.length < wanted ? judge(edit, isFault) : undefined;
      if (result) results.push(result);
    }
    return results;
  });
}

if (folders.length === 0) throw new Error('Name one or more prepared corpus folders.');
const results = folders.flatMap((folder) => {
  const root = mkdtempSync(join(tmpdir(), 'testwright-catch-'));
  try {
    run(root, 'git', ['clone', '-q', resolve(folder), '.']);
    if (run(root, 'cp', ['-al', resolve(folder, 'node_modules'), '.']).status !== 0)
      throw new Error(`The node_modules of ${folder} could not be linked into ${root}.`);
    return measure(root, basename(resolve(folder)));
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
});
const [faults, refactors] = [true, false].map((isFault) => results.filter((each) => each.isFault === isFault)) as [
  Result[],
  Result[],
];
const multiples = (some: Result[]): number => Number(median(some.map(({ multiple }) => multiple)).toFixed(1));
console.log(
  JSON.stringify({
    faults: faults.length,
    found: faults.filter(({ isReported }) => isReported).length,
    refactors: refactors.length,
    reported: refactors.filter(({ isReported }) => isReported).length,
    timesTinyTest: {
      median: multiples(results),
      faults: multiples(faults),
      refactors: multiples(refactors),
      worst: Number(Math.max(...results.map(({ multiple }) => multiple)).toFixed(1)),
    },
  }),
);
