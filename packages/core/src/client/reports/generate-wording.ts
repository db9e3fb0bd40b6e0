import type { FileReport, GenerateReport, Problem, SuspectedBug } from '../../shared/reports/generate.ts';
import { count, percent } from '../../shared/text.ts';

// What a run of `generate` did, in the words that the terminal, the plugin and the report files all use.

/** The outcome first, then what it did for the mutants, and what is left. */
export function summaryOf({ files, testsWritten, mutants }: GenerateReport): string[] {
  const verb = files.some(({ status }) => status === 'proposed') ? 'Would write' : 'Wrote';
  const changed = files.filter(({ tests }) => tests.length > 0).length;
  const deferred = files.filter(({ status }) => status === 'deferred').length;
  const caught = (amount: number): string => `${amount} (${percent(amount, mutants.total)})`;
  return [
    testsWritten === 0
      ? `${describeIdleRun(files, verb)}.`
      : `${verb} ${count(testsWritten, 'test')} in ${count(changed, 'file')}.`,
    ...(mutants.total > 0
      ? [
          `Mutants caught, of ${mutants.total}: ${caught(mutants.caughtBefore)} before, ${caught(mutants.caughtAfter)} after.`,
        ]
      : []),
    ...(deferred > 0 ? [`The time ran out with ${count(deferred, 'file')} to go. Run again to carry on.`] : []),
  ];
}

/** What a suspected bug does, to follow its subject or its input. */
export function describeBug({ kind, expected, actual }: SuspectedBug): string {
  if (kind === 'crash') return `crashes: ${actual}`;
  return `gives ${actual}, but ${kind === 'contradicts docs' ? 'its doc comment says' : 'the model expected'} ${expected}`;
}

export function describeProblem({ reason, next, code }: Problem): string {
  return `${reason} ${next} [${code}]`;
}

function describeIdleRun(files: FileReport[], verb: string): string {
  const finished = files.filter(({ status }) => status !== 'deferred');
  const withTodos = files.filter(({ patch }) => patch);
  if (withTodos.length > 0) return `${verb} todos in ${count(withTodos.length, 'file')}, and no tests`;
  return finished.length === 0
    ? 'No file was finished in time'
    : `No tests to write for ${count(finished.length, 'file')}`;
}
