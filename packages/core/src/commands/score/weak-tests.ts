import { passingOf } from '../../engine/mutation/trials.ts';
import type { TestBaseline } from '../../shared/jobs/baseline.ts';
import type { MutantTrial } from '../../shared/jobs/kill.ts';
import type { AssertionFault, WeakTest } from '../../shared/reports/score.ts';
import { killingTestsOf, type ScoredSuite } from './scored-suite.ts';

/** `killable` holds the suite's trials for the mutants that some test kills. `scored` are the sources that were mutated. */
export async function weakTestsOf(
  suite: ScoredSuite,
  killable: MutantTrial[],
  scored: ReadonlySet<string>,
): Promise<WeakTest[]> {
  const { baseline, unmutable, unstable, notes } = suite.record;
  const loaded = Object.keys(baseline.executed);
  // A test is said to kill nothing only if every mutant that it could kill was tried on it alone.
  const isFullyScored = ({ reach }: TestBaseline): boolean => {
    const sources = Object.keys(reach).length > 0 ? Object.keys(reach) : loaded;
    return sources.every((source) => scored.has(source));
  };
  const canTestAlone = unmutable.length === 0 && baseline.sharing !== 'order';
  const tests = passingOf(baseline).filter(({ index }) => !unstable.includes(index));
  const candidates = new Set(canTestAlone ? tests.filter(isFullyScored).map(({ index }) => index) : []);
  const trials = killable
    .map((trial) => ({ ...trial, tests: trial.tests.filter((test) => candidates.has(test)) }))
    // A mutant that acts at load costs a collection for each test that it fails.
    .sort((a, b) => Number(a.isStatic) - Number(b.isStatic));
  const killers = await killingTestsOf(suite, trials);

  return tests.flatMap(({ index, titles }) => {
    const { line, faults: inForm = [] } = notes.forms[index] ?? {};
    // A file that runs no source may be checking what is never mutated, such as a script or a type.
    const killsNothing =
      candidates.has(index) && killers?.has(index) === false && (loaded.length > 0 || inForm.length > 0);
    const faults: AssertionFault[] = killsNothing ? [...inForm, 'kills nothing'] : inForm;
    return faults.length > 0 ? [{ file: suite.name, name: titles.join(' > '), line, faults }] : [];
  });
}
