import type { SubmitReport, SubmittedTest } from '@testwright/core';
import { count, plain } from '@testwright/core/client';
import colors from 'picocolors';
import { printable } from './print.ts';

export function describeSubmission(report: SubmitReport, isVerbose: boolean): string[] {
  const { tests, files, testsWritten, opinions, isDryRun, seconds } = report;
  const judged = files.filter(({ problem }) => !problem);
  return [
    ...tests.flatMap(describeTest),
    ...(isVerbose ? files.flatMap(({ patch }) => (patch ? printable(patch) : [])) : []),
    colors.bold(
      `${isDryRun ? 'Would keep' : 'Kept'} ${testsWritten} of ${count(tests.length, 'test')} (${seconds.toFixed(1)} s).`,
    ),
    ...judged.map(({ source, testFile, patch, mutants: { total, caughtBefore, caughtAfter } }) =>
      plain(
        `${source}: ${caughtBefore} of ${count(total, 'mutant')} caught before, ${caughtAfter} after.${patch && !isDryRun ? ` The tests are in ${testFile}.` : ''}`,
      ),
    ),
    ...(opinions.length > 0
      ? [`${count(opinions.length, 'mutant')} noted as equivalent or unreachable, and still counted as not caught.`]
      : []),
  ];
}

function describeTest({ name, line, status, kills, stage, reason = '' }: SubmittedTest): string[] {
  if (status === 'kept')
    return [`${colors.green('kept')}     ${plain(name)} (line ${line}): kills ${count(kills, 'mutant')}`];
  return [
    `${colors.red('rejected')} ${plain(name)} (line ${line})`,
    `         ${stage ? `[${stage}] ` : ''}${plain(reason)}`,
  ];
}
