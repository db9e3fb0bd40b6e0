import type { Baseline, Reach, TestBaseline } from '../../shared/jobs/baseline.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { KillInput, MutantTrial } from '../../shared/jobs/kill.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import type { Readers } from './readers.ts';

/** Past this much fuel, a test costs more than Vitest's work around it. */
const COSTLY_FUEL = 5000;

type Rank = (test: TestBaseline, mutant: number) => number;

/** A `kill` job for some mutants of one source. */
export function planTrials(
  baseline: Baseline,
  testFile: string,
  source: string,
  mutants: Iterable<number>,
  rank?: Rank,
): Omit<KillInput, 'fatal'> {
  return jobOf(baseline, testFile, trialsOf(baseline, source, mutants, { rank }));
}

export function jobOf(baseline: Baseline, testFile: string, trials: MutantTrial[]): Omit<KillInput, 'fatal'> {
  const { loadFuel, testCount, sharing, isSingleUse, unsteady } = baseline;
  const passing = passingOf(baseline).map(({ index, fuel, ms }) => ({ index, fuel, ms }));
  return { testFile, trials, loadFuel, testCount, sharing, isSingleUse, unsteady, passing };
}

export function passingOf({ tests }: Baseline): TestBaseline[] {
  return tests.filter(({ failure }) => !failure);
}

/**
 * Plans which passing tests to run against which mutants of `source`: only those that could notice.
 * `rank` puts the likeliest killer first; by default, cheap and varied tests go first.
 */
export function trialsOf(
  baseline: Baseline,
  source: string,
  mutants: Iterable<number>,
  { rank, readers = {} }: { rank?: Rank; readers?: Readers },
): MutantTrial[] {
  const passing = rank ? passingOf(baseline) : byLikelihood(passingOf(baseline));
  const inSource = passing.filter((test) => test.reach[source]);
  const atLoad = new Set(baseline.loadReach[source]?.mutants);
  const inHooks = new Set(baseline.hookReach[source]?.mutants);
  const reaching = new Map<number, TestBaseline[]>();
  for (const test of inSource) {
    for (const mutant of test.reach[source]!.mutants)
      (reaching.get(mutant) ?? reaching.set(mutant, []).get(mutant)!).push(test);
  }
  return [...mutants].flatMap((mutant) => {
    const isStatic = atLoad.has(mutant);
    const reads = (reach: Reach): boolean =>
      reach[source]?.functions.some((fn) => readers[mutant]!.includes(fn)) ?? false;
    const isReadLate = isStatic && readers[mutant] && !reads(baseline.loadReach) && !reads(baseline.hookReach);
    const likely = isReadLate ? inSource.filter(({ reach }) => reads(reach)) : (reaching.get(mutant) ?? []);
    // A test that changes module state, such as a cache, can hide a mutant from the traces of those after it.
    const isHidden = baseline.changesModuleState && (baseline.unsteady?.includes(source) ?? true) && likely.length > 0;
    const groups =
      isStatic && rank
        ? [passing]
        : (isStatic && !isReadLate) || inHooks.has(mutant)
          ? [likely, inSource, passing]
          : isHidden
            ? [likely, inSource]
            : [likely];
    const ranked = groups.flatMap((group) =>
      rank ? group.toSorted((a, b) => rank(a, mutant) - rank(b, mutant)) : group,
    );
    const tests = (groups.length > 1 ? [...new Set(ranked)] : ranked).map(({ index }) => index);
    return tests.length > 0 ? [{ source, mutant, tests, isStatic }] : [];
  });
}

/** Tests of one `describe` block tend to kill the same mutants, so this takes each block's cheapest test in turn. */
function byLikelihood(tests: TestBaseline[]): TestBaseline[] {
  const taken = new Map<string, number>();
  return tests
    .toSorted((a, b) => a.fuel - b.fuel)
    .map((test) => {
      const block = test.titles.slice(0, -1).join(' > ');
      const turn = taken.get(block) ?? 0;
      taken.set(block, turn + 1);
      return { test, turn: test.fuel > COSTLY_FUEL ? tests.length : turn };
    })
    .sort((a, b) => a.turn - b.turn)
    .map(({ test }) => test);
}

/** Whether a test file has the name of `source`, as `cart.test.ts` has that of `cart.ts`. */
export function isNamedAfter(testFile: string, source: string): boolean {
  const stemOf = (path: string): string => path.replace(/^.*\/|\..*$/g, '');
  return stemOf(testFile) === stemOf(source);
}

/** A test's name in a report, as `file > titles`. */
export function killerOf({ tests }: Baseline, file: string, test: number | undefined): string {
  return [file, ...(tests.find(({ index }) => index === test)?.titles ?? [])].join(' > ');
}

export function unstableTests({ tests }: Baseline, file: string, unstable: number[]): IgnoredTest[] {
  return tests
    .filter(({ index }) => unstable.includes(index))
    .map(({ titles }) => ({
      file,
      name: titles.join(' > '),
      reason: 'passes only sometimes, or only after a test that was left out',
    }));
}

/** The failures of a run, but for those that confinement caused. */
export function failuresIn({ loadFailure, tests }: Baseline): Failure[] {
  return [loadFailure, ...tests.map(({ failure }) => failure)].flatMap((failure) =>
    failure && failure.kind !== 'effect' ? [failure] : [],
  );
}
