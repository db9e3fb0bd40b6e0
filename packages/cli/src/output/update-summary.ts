import type { UpdatedFile, UpdateReport } from '@testwright/core';
import { count, plain } from '@testwright/core/client';
import colors from 'picocolors';
import { describeProblems } from './generate-summary.ts';
import { section } from './print.ts';

export function describeUpdate({ files, testsUpdated, testsPruned, testsLeftFailing }: UpdateReport): string[] {
  const isDryRun = files.some(({ status }) => status === 'proposed');
  const moved = files.filter((file) => file.moved).length;
  const totals = [
    moved > 0 && `${isDryRun ? 'Would move' : 'Moved'} ${count(moved, 'test file')}.`,
    testsUpdated > 0 && `${isDryRun ? 'Would re-record' : 'Re-recorded'} ${count(testsUpdated, 'test')}.`,
    testsPruned > 0 && `${isDryRun ? 'Would remove' : 'Removed'} ${count(testsPruned, 'test')}.`,
    testsLeftFailing > 0 && `${count(testsLeftFailing, 'test')} left failing.`,
  ].filter(Boolean);
  return [
    ...files.flatMap((file) =>
      section(
        colors.bold(plain(file.testFile)) + (file.status === 'deleted' ? ' (deleted)' : ''),
        describeChanges(file),
      ),
    ),
    ...section(
      colors.yellow('Left failing'),
      files.flatMap(({ testFile, left }) =>
        left.flatMap(({ subject, name, reason, next }) => [
          plain([testFile, subject, name].filter(Boolean).join(' > ')),
          `  ${plain(reason)} ${colors.dim(next)}`,
        ]),
      ),
    ),
    ...describeProblems(files.map(({ testFile, problem }) => ({ source: testFile, problem }))),
    '',
    colors.bold(totals.join(' ') || `Nothing to re-record in ${count(files.length, 'test file')}.`),
  ];
}

function describeChanges({ updated, pruned, moved, source }: UpdatedFile): string[] {
  return [
    ...(moved ? [plain(`moved from ${moved.testFile}, as ${moved.source} is now ${source}`)] : []),
    ...updated.flatMap(({ subject, name, newName, changes }) => [
      plain(`${subject}: ${name}${newName === undefined ? '' : ` -> ${newName}`}`),
      ...changes.flatMap(({ before, after }) => [
        colors.red(`  - ${plain(before)}`),
        ...(after ? [colors.green(`  + ${plain(after)}`)] : []),
      ]),
    ]),
    ...pruned.map(({ subject, name, reason }) => `${colors.red('removed')} ${plain(`${subject}: ${name}. ${reason}`)}`),
  ];
}
