import type { FileReport, GenerateReport, IgnoredTest, Problem } from '@testwright/core';
import {
  count,
  describeBug,
  describeUnsupported,
  groupIgnoredTests,
  groupProblems,
  groupSkippedFunctions,
  listOf,
  nameOfTest,
  percent,
  plain,
  summaryOf,
} from '@testwright/core/client';
import colors from 'picocolors';
import { describeModelWork } from './model-summary.ts';
import { section } from './print.ts';

/** The flags that may rightly leave a run with no file. */
interface Narrowing {
  changed?: unknown;
  shard?: unknown;
}

export function describeGeneration(report: GenerateReport, isVerbose: boolean, narrowing: Narrowing): string[] {
  const { files, testsWritten, model, seconds } = report;
  if (files.length === 0 && !model && !report.isUnplanned)
    return [describeNoFiles(narrowing), ...describeUnsupported(report.unsupported)];
  const changed = files.filter(({ tests }) => tests.length > 0);
  const rejected = files.flatMap((file) => file.rejected.map((rejection) => ({ file, ...rejection })));
  const [outcome, ...totals] = summaryOf(report);
  return [
    ...changed.flatMap((file) => [
      describeFile(file),
      ...(isVerbose ? file.tests.map(({ subject, name }) => colors.dim(plain(`    ${subject}: ${name}`))) : []),
    ]),
    ...section(
      colors.yellow('Suspected bugs, not pinned'),
      files.flatMap((file) =>
        file.suspectedBugs.flatMap((bug) => [
          plain(`${bug.subject} (${file.source}) ${describeBug(bug)}`),
          colors.dim(`  ${plain(bug.input)}`),
        ]),
      ),
    ),
    ...describeProblems(files, isVerbose),
    ...section(
      'Functions with no test',
      groupSkippedFunctions(files).map((group) => {
        const names = group.map(({ name, source, line }) => `${name} (${source}:${line})`);
        return `${plain(`${listOf(names, 'function', isVerbose)}: ${group[0].reason}`)} ${colors.dim(group[0].next)}`;
      }),
    ),
    ...describeIgnoredTests(
      files.flatMap(({ ignoredTests }) => ignoredTests),
      isVerbose,
    ),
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
    colors.bold(`${outcome!.slice(0, -1)} (${seconds.toFixed(1)} s).`),
    ...totals,
    ...describeModelWork(model, isVerbose),
    ...(testsWritten > 0 && rejected.length > 0 && !isVerbose
      ? [colors.dim(`${count(rejected.length, 'candidate')} rejected; --verbose shows why.`)]
      : []),
  ];
}

export function describeProblems(files: { source: string; problem?: Problem }[], isVerbose = false): string[] {
  const lines = groupProblems(files).flatMap(({ sources, problem }) => [
    `${plain(`${listOf(sources, 'file', isVerbose)}: ${problem.reason}`)} [${problem.code}]`,
    colors.dim(`  ${problem.next}`),
  ]);
  return section(colors.red('Files that could not be worked on'), lines);
}

export function describeIgnoredTests(tests: IgnoredTest[], isVerbose = false): string[] {
  const lines = groupIgnoredTests(tests).map((group) => {
    const [{ name, reason }] = group;
    const names = listOf(group.map(nameOfTest), name === undefined ? 'file' : 'test', isVerbose);
    return plain(group.length === 1 ? `${names} ${reason}` : `Each of ${names} ${reason}`);
  });
  return section('Existing tests that were left out', lines);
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
