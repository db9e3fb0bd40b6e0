import { count, percent, plain } from '@testwright/core/client';
import type { Finished } from './fan-out.ts';

const HEADINGS = ['Project', 'Files', 'New tests', 'Mutants caught', 'Time', 'Result'];

/** One table for the whole batch. Nx hides what successful tasks print, so each row says whether to look there. */
export function summaryOf(results: Finished[]): string {
  const rows = results.toSorted((a, b) => (a.task.id < b.task.id ? -1 : 1)).map(rowOf);
  const widths = HEADINGS.map((heading, at) => Math.max(heading.length, ...rows.map((row) => row[at]!.length)));
  const lines = [HEADINGS, ...rows].map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]!))
      .join('  ')
      .trimEnd(),
  );
  const tests = results.reduce((total, { report }) => total + (report?.testsWritten ?? 0), 0);
  const failed = results.filter(({ failure }) => failure).length;
  const total = `${count(tests, 'new test')} for ${count(results.length, 'project')}${failed > 0 ? `, ${failed} failed` : ''}.`;
  return ['', ...lines, '', total, ''].join('\n');
}

function rowOf({ task, report, failure, startTime, endTime }: Finished): string[] {
  const time = `${((endTime - startTime) / 1000).toFixed(1)} s`;
  if (!report) return [plain(task.project), '-', '-', '-', time, `failed: ${failure}`];
  const { files, testsWritten, mutants } = report;
  const withStatus = (wanted: string): number => files.filter(({ status }) => status === wanted).length;
  const bugs = files.flatMap(({ suspectedBugs }) => suspectedBugs).length;
  const notes = [
    failure
      ? `failed: ${failure}`
      : withStatus('written') > 0
        ? 'written'
        : testsWritten > 0
          ? 'proposed'
          : 'unchanged',
    bugs > 0 && count(bugs, 'suspected bug'),
    withStatus('failed') > 0 && `${count(withStatus('failed'), 'file')} not worked on`,
    withStatus('deferred') > 0 && `${count(withStatus('deferred'), 'file')} to go`,
  ];
  const caught = `${percent(mutants.caughtBefore, mutants.total)} to ${percent(mutants.caughtAfter, mutants.total)}`;
  return [
    plain(task.project),
    String(files.length),
    String(testsWritten),
    mutants.total > 0 ? caught : '-',
    time,
    notes.filter(Boolean).join(', '),
  ];
}
