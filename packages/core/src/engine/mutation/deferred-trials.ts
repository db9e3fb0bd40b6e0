// A test that renders a whole page takes seconds, and reaches the mutants of dozens of files. `generate` tries a mutant
// on such tests only when the answer decides whether a test is written.
import { environmentOf } from '../pool/test-environment.ts';
import { orderedBatching } from './batching.ts';
import { runTrials, verdictOf, type MutantTrials, type SuiteTrial, type Verdict } from './scheduler.ts';
import type { SuiteResults } from './suite-results.ts';
import { isNamedAfter } from './trials.ts';

/** A count, since a time would make the written tests depend on the machine. */
const WIDE_REACH = 12;

/** Whether a trial needs a test in a DOM that runs code of many files, and is not the source's own. */
export function isSlowTrial({ suite, trial }: SuiteTrial, suites: SuiteResults[]): boolean {
  const { text, baseline } = suites.find((each) => each === suite)!;
  if (environmentOf(text, text.text).name === 'node' || isNamedAfter(text.path, trial.source)) return false;
  const reaches = baseline.tests.filter(({ index }) => trial.tests.includes(index)).map(({ reach }) => reach);
  return [...reaches, ...(trial.isStatic ? [baseline.loadReach] : [])].some(
    (reach) => Object.keys(reach).length >= WIDE_REACH,
  );
}

/** The mutants that no quick test kills, and that slow ones have yet to be tried on. */
export class DeferredTrials {
  readonly #trials: Map<number, MutantTrials>;
  readonly #suites: SuiteResults[];
  readonly #kills: Map<number, Verdict>;

  /** What `judge` finds is added to `kills`. */
  constructor(trials: MutantTrials[], suites: SuiteResults[], kills: Map<number, Verdict>) {
    this.#trials = new Map(trials.map((each) => [each[0]!.trial.mutant, each]));
    this.#suites = suites;
    this.#kills = kills;
  }

  has(mutant: number): boolean {
    return this.#trials.has(mutant);
  }

  /** Gives those of `mutants` that survive. */
  async judge(mutants: number[]): Promise<number[]> {
    await runTrials(
      mutants.map((mutant) => this.#trials.get(mutant)!),
      orderedBatching(this.#suites),
    );
    for (const mutant of mutants) {
      const verdict = verdictOf(this.#trials.get(mutant)!);
      if (verdict) this.#kills.set(mutant, verdict);
      this.#trials.delete(mutant);
    }
    return mutants.filter((mutant) => !this.#kills.has(mutant));
  }
}
