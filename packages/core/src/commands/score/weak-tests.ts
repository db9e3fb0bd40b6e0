import type { ScoredSuite } from '../../engine/mutation/scored-suite.ts';
import { passingOf } from '../../engine/mutation/trials.ts';
import type { TestBaseline } from '../../shared/jobs/baseline.ts';
import type { MutantTrial } from '../../shared/jobs/kill.ts';
import type { AssertionFault, WeakTest } from '../../shared/reports/score.ts';

/** `killable` holds the suite's trials for the mutants that some test kills. `scored` are the sources that were mutated. */
export async function weakTestsOf(
  suite: ScoredSuite,
  killable: MutantTrial[],
  scored: ReadonlySet<string>,
): Promise<WeakTest[]> {
  const { baseline, forms, unmutable, unstable } = suite.known;
  const loaded = Object.keys(baseline.executed);
  // A test is blamed only if every mutant that it could kill was tried on it alone.
  const isFairTo = ({ reach }: TestBaseline): boolean => {
    const sources = Object.keys(reach).length > 0 ? Object.keys(reach) : loaded;
    return sources.every((source) => scored.has(source));
  };
  const canBlame = unmutable.length === 0 && baseline.sharing !== 'order';
  const tests = passingOf(baseline).filter(({ index }) => !unstable.includes(index));
  const suspects = new Set(canBlame ? tests.filter(isFairTo).map(({ index }) => index) : []);
  const trials = killable
    .map((trial) => ({ ...trial, tests: trial.tests.filter((test) => suspects.has(test)) }))
    // A mutant that acts at load costs a collection for each test that it fails.
    .sort((a, b) => Number(a.isStatic) - Number(b.isStatic));
  if (!(await suite.findKillingTests(trials))) suspects.clear();
  for (const killer of suite.known.killers) suspects.delete(killer);

  return tests.flatMap(({ index, titles }) => {
    const { line, faults: inForm = [] } = forms[index] ?? {};
    // With no mutant in sight, a test may well check what is never mutated: a script, say, or a type.
    const isIdle = suspects.has(index) && (loaded.length > 0 || inForm.length > 0);
    const faults: AssertionFault[] = isIdle ? [...inForm, 'kills nothing'] : inForm;
    return faults.length > 0 ? [{ file: suite.name, name: titles.join(' > '), line, faults }] : [];
  });
}
