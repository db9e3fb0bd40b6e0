import type { FileReport, GenerateReport, IgnoredTest, Problem, SuspectedBug } from '@testwright/core';
import colors from 'picocolors';
import { describeModelWork } from './model-summary.ts';
import { count, percent, plain, section } from './print.ts';

/** The flags that may rightly leave a run with no file. */
interface Narrowing {
  changed?: unknown;
  shard?: unknown;
}

export function describeGeneration(
  { files, testsWritten, mutants, model, seconds }: GenerateReport,
  isVerbose: boolean,
  narrowing: Narrowing,
): string[] {
  if (files.length === 0 && !model) return [describeNoFiles(narrowing)];
  const changed = files.filter(({ tests }) => tests.length > 0);
  const deferred = files.filter(({ status }) => status === 'deferred');
  const rejected = files.flatMap((file) => file.rejected.map((rejection) => ({ file, ...rejection })));
  const verb = files.some(({ status }) => status === 'proposed') ? 'Would write' : 'Wrote';
  const caught = (amount: number): string => `${amount} (${percent(amount, mutants.total)})`;
  return [
    ...changed.flatMap((file) => [
      describeFile(file),
      ...(isVerbose ? file.tests.map(({ subject, name }) => colors.dim(plain(`    ${subject}: ${name}`))) : []),
    ]),
    ...section(
      colors.yellow('Suspected bugs, not pinned'),
      files.flatMap((file) => file.suspectedBugs.flatMap((bug) => describeBug(file, bug))),
    ),
    ...describeProblems(files),
    ...section(
      'Functions with no test',
      files.flatMap(({ source, functions }) =>
        functions
          .filter(({ status }) => status === 'skipped')
          .map(
            ({ name, line, reason, next }) => `${plain(`${name} (${source}:${line}): ${reason}`)} ${colors.dim(next)}`,
          ),
      ),
    ),
    ...describeIgnoredTests(files.flatMap(({ ignoredTests }) => ignoredTests)),
    ...section(
      'Rejected candidates',
      isVerbose
        ? rejected.flatMap(({ file, stage, reason, code }) => [
            plain(`${file.source} [${stage}] ${reason}`),
            ...code.split('\n').map((line) => colors.dim(`    ${plain(line)}`)),
          ])
        : [],
    ),
    '',
    colors.bold(
      testsWritten === 0
        ? `${describeIdleRun(files, verb)} (${seconds.toFixed(1)} s).`
        : `${verb} ${count(testsWritten, 'test')} in ${count(changed.length, 'file')} (${seconds.toFixed(1)} s).`,
    ),
    ...(mutants.total > 0
      ? [
          `Mutants caught, of ${mutants.total}: ${caught(mutants.caughtBefore)} before, ${caught(mutants.caughtAfter)} after.`,
        ]
      : []),
    ...describeModelWork(model, isVerbose),
    ...(deferred.length > 0
      ? [`The time ran out with ${count(deferred.length, 'file')} to go. Run again to carry on.`]
      : []),
    ...(testsWritten > 0 && rejected.length > 0 && !isVerbose
      ? [colors.dim(`${count(rejected.length, 'candidate')} rejected; --verbose shows why.`)]
      : []),
  ];
}

export function describeProblems(files: { source: string; problem?: Problem }[]): string[] {
  const lines = files.flatMap(({ source, problem }) =>
    problem ? [`${plain(`${source}: ${problem.reason}`)} [${problem.code}]`, colors.dim(`  ${problem.next}`)] : [],
  );
  return section(colors.red('Files that could not be worked on'), lines);
}

export function describeIgnoredTests(tests: IgnoredTest[]): string[] {
  const lines = tests.map(({ file, name, reason }) =>
    plain(`${name === undefined ? file : `${file} > ${name}`} ${reason}`),
  );
  return section('Existing tests that were left out', [...new Set(lines)]);
}

function describeIdleRun(files: FileReport[], verb: string): string {
  const finished = files.filter(({ status }) => status !== 'deferred');
  const withTodos = files.filter(({ patch }) => patch);
  if (withTodos.length > 0) return `${verb} todos in ${count(withTodos.length, 'file')}, and no tests`;
  return finished.length === 0
    ? 'No file was finished in time'
    : `No tests to write for ${count(finished.length, 'file')}`;
}

function describeNoFiles({ changed, shard }: Narrowing): string {
  if (shard) return 'No source file falls to this shard.';
  if (changed) return 'No source file has changed.';
  return 'No source file to work on. Check the folder, the paths and the "include" and "exclude" settings.';
}

function describeFile({ testFile, tests, mutants }: FileReport): string {
  const gain = `${percent(mutants.caughtBefore, mutants.total)} to ${percent(mutants.caughtAfter, mutants.total)} of ${count(mutants.total, 'mutant')}`;
  return `${colors.green('+')} ${plain(testFile!)}  ${count(tests.length, 'test')}  ${colors.dim(gain)}`;
}

function describeBug({ source }: FileReport, { subject, kind, input, expected, actual }: SuspectedBug): string[] {
  const finding =
    kind === 'crash'
      ? `crashes: ${actual}`
      : `gives ${actual}, but ${kind === 'contradicts docs' ? 'its doc comment says' : 'the model expected'} ${expected}`;
  return [plain(`${subject} (${source}) ${finding}`), colors.dim(`  ${plain(input)}`)];
}
