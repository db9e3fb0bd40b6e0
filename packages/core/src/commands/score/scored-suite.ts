import type { SuiteResults } from '../../engine/mutation/suite-results.ts';
import type { TestFile } from '../../engine/project/discover.ts';
import type { Context } from '../../engine/session.ts';
import { hashOf } from '../../shared/files.ts';
import type { MutantTrial } from '../../shared/jobs/kill.ts';
import type { TestForm } from './assertion-quality.ts';

/** What is known about the quality of a file's tests, by test index. It is cached with the file's results. */
interface QualityNotes {
  forms: Record<number, TestForm>;
  /** Tests that kill a mutant, beyond those that were the first to kill one. */
  killers: number[];
  /** The hash of the last trials in which no test killed anything. */
  fruitlessTrials?: string;
}

export type ScoredSuite = SuiteResults<QualityNotes>;

export function openSuite({ project, suites, signal }: Context, test: TestFile): Promise<ScoredSuite> {
  const suite = { ...test, text: project.files.read(test.path) ?? '' };
  return suites.restore<QualityNotes>(suite, signal, async ({ tests }) => {
    const { formsOf } = await import('./assertion-quality.ts');
    return { forms: formsOf(suite, tests), killers: [] };
  });
}

/** The tests that kill a mutant, once `trials` have been run on those not yet known to. Nothing if that run fails. */
export async function killingTestsOf(suite: ScoredSuite, trials: MutantTrial[]): Promise<Set<number> | undefined> {
  const { notes, results } = suite.record;
  const firstKillers = Object.values(results)
    .flatMap((ofSource) => Object.values(ofSource))
    .flatMap((result) => (result === 'missed' ? [] : (result.test ?? [])));
  const killers = new Set([...firstKillers, ...notes.killers]);
  const remaining = (): MutantTrial[] =>
    trials
      .map((trial) => ({ ...trial, tests: trial.tests.filter((test) => !killers.has(test)) }))
      .filter(({ tests }) => tests.length > 0);

  const open = remaining();
  if (open.length === 0 || notes.fruitlessTrials === hashOf(JSON.stringify(open))) return killers;
  const found = await suite.runJob('findKillingTests', open);
  if (typeof found === 'string') return undefined;
  for (const test of found) killers.add(test);
  notes.killers.push(...found);
  notes.fruitlessTrials = hashOf(JSON.stringify(remaining()));
  return killers;
}
