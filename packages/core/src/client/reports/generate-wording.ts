import { extname } from 'node:path';
import type { FileReport, GenerateReport, Problem, SuspectedBug } from '../../shared/reports/generate.ts';
import { count, percent } from '../../shared/text.ts';
import { groupByCause } from './causes.ts';

// What a run of `generate` did, in the words that the terminal, the plugin and the report files all use.

/** The outcome first, then what it did for the mutants, and what is left. */
export function summaryOf({ files, testsWritten, mutants, unsupported, isUnplanned }: GenerateReport): string[] {
  if (isUnplanned) return ['The time ran out during start-up.', 'Raise the budget.'];
  const verb = files.some(({ status }) => status === 'proposed') ? 'Would write' : 'Wrote';
  const changed = files.filter(({ tests }) => tests.length > 0).length;
  const [failed, deferred] = [withStatus(files, 'failed'), withStatus(files, 'deferred')];
  const caught = (amount: number): string => `${amount} (${percent(amount, mutants.total)})`;
  const unjudged = [...failed, ...deferred].filter((file) => file.mutants.total > 0);
  const unjudgedMutants = unjudged.reduce((sum, file) => sum + file.mutants.total, 0);
  const uncounted = files.filter(({ isUncounted }) => isUncounted).length;
  // Another run would get no further than one that wrote nothing.
  const carryOn = testsWritten > 0 ? 'Run again to carry on.' : 'Raise the budget, or name fewer files.';
  return [
    testsWritten === 0
      ? `${describeIdleRun(files, verb)}.`
      : `${verb} ${count(testsWritten, 'test')} in ${count(changed, 'file')}${describeFailures(files)}.`,
    mutants.total > 0 &&
      `Mutants caught, of ${mutants.total}: ${caught(mutants.caughtBefore)} before, ${caught(mutants.caughtAfter)} after.`,
    mutants.setAside !== undefined &&
      `That leaves out ${count(mutants.setAside, 'mutant')} that only a test which restates a constant or pins an accident would catch.`,
    mutants.untried !== undefined &&
      `Both may be higher: ${count(mutants.untried, 'mutant')} that no new test catches went untried on the existing tests that render whole pages. \`testwright score\` judges all.`,
    unjudged.length > 0 &&
      `That counts as not caught the ${count(unjudgedMutants, 'mutant')} of ${count(unjudged.length, 'unfinished file')}.`,
    mutants.total > 0 && uncounted > 0 && `It lacks ${count(uncounted, 'file')} whose mutants could not be counted.`,
    ...describeUnsupported(unsupported),
    deferred.length > 0 && `The time ran out with ${count(deferred.length, 'file')} to go. ${carryOn}`,
  ].filter((line) => line !== false);
}

export function describeUnsupported(paths: string[] = []): string[] {
  const kinds = groupByCause(paths, extname).map((kind) => count(kind.length, `${extname(kind[0])} file`));
  return kinds.length === 0 ? [] : [`Not supported yet, and in no total: ${kinds.join(', ')}.`];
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
  const withTodos = files.filter(({ patch }) => patch);
  if (withTodos.length > 0)
    return `${verb} todos in ${count(withTodos.length, 'file')}, and no tests${describeFailures(files)}`;
  const finished = withStatus(files, 'unchanged');
  if (withStatus(files, 'failed').length > 0) return `${verb} no tests${describeFailures(files)}`;
  if (finished.length === 0 && files.length > 0) return 'No file was finished in time';
  const skipped = finished.flatMap(({ functions }) => functions).filter(({ status }) => status === 'skipped');
  return skipped.length > 0 && finished.every(({ mutants }) => mutants.caughtAfter === 0)
    ? `${verb} no tests, as none could be made for ${count(skipped.length, 'function')}`
    : `No tests to write for ${count(finished.length, 'file')}`;
}

function describeFailures(files: FileReport[]): string {
  const failed = withStatus(files, 'failed').length;
  return failed === 0 ? '' : `; ${failed} of ${count(files.length, 'file')} failed`;
}

function withStatus(files: FileReport[], wanted: FileReport['status']): FileReport[] {
  return files.filter(({ status }) => status === wanted);
}
