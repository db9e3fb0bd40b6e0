import type { Baseline, TestBaseline } from '../sandbox/worker/baseline.ts';
import type { KillInput } from '../sandbox/worker/kill.ts';

/**
 * Plans which passing tests to run against which mutants of `source`: only those that could notice.
 * `rank` puts the likeliest killer first; by default the cheapest test goes first.
 */
export function planTrials(
  baseline: Baseline,
  testFile: string,
  source: string,
  mutants: Iterable<number>,
  rank: (test: TestBaseline, mutant: number) => number = ({ fuel }) => fuel,
): Omit<KillInput, 'fatal'> {
  const passing = baseline.tests.filter(({ failure }) => !failure);
  const atLoad = new Set(baseline.loadReach[source]?.mutants);
  const inHooks = new Set(baseline.hookReach[source]?.mutants);
  const reaching = new Map<number, TestBaseline[]>();
  for (const test of passing) {
    for (const mutant of test.reach[source]?.mutants ?? [])
      (reaching.get(mutant) ?? reaching.set(mutant, []).get(mutant)!).push(test);
  }
  const trials = [...mutants].flatMap((mutant) => {
    const isStatic = atLoad.has(mutant);
    // A test that changes module state, such as a cache, can hide a mutant from the traces of those after it.
    const isHidden = baseline.changesModuleState && reaching.has(mutant);
    const likely = reaching.get(mutant) ?? [];
    const others =
      isStatic || inHooks.has(mutant) ? passing : isHidden ? passing.filter((test) => test.reach[source]) : [];
    const byRank = (tests: TestBaseline[]): TestBaseline[] =>
      tests.toSorted((a, b) => rank(a, mutant) - rank(b, mutant));
    const tests = [...new Set(isStatic ? byRank(passing) : [...byRank(likely), ...byRank(others)])].map(
      ({ index }) => index,
    );
    return tests.length > 0 ? [{ mutant, tests, isStatic }] : [];
  });
  return {
    testFile,
    source,
    trials,
    loadFuel: baseline.loadFuel,
    passing: passing.map(({ index, fuel, ms }) => ({ index, fuel, ms })),
  };
}
