import type { Baseline } from '../../shared/jobs/baseline.ts';
import type { Kill, MutantTrial } from '../../shared/jobs/kill.ts';
import type { Readers } from './readers.ts';
import { killerOf, trialsOf } from './trials.ts';

/** What one test file does to one mutant, or why that could not be found out. */
export type TrialResult = Kill | 'missed' | { reason: string };

/** A test file, as the scheduler needs it. */
export interface TrialSuite {
  readonly name: string;
  readonly baseline: Baseline;
  resultOf(trial: MutantTrial): TrialResult | undefined;
  /** Runs `trials` as one job, after which each has a result. */
  run(trials: MutantTrial[]): Promise<void>;
}

export interface SuiteTrial {
  suite: TrialSuite;
  trial: MutantTrial;
}

/** The test files that could kill one mutant, likeliest first. */
export type MutantTrials = SuiteTrial[];

/** A mutant's next trial. */
export interface QueuedTrial extends SuiteTrial {
  /** The mutant's position among all that are scheduled. */
  position: number;
  /** No other test file comes before this one for the mutant. */
  isFirst: boolean;
}

/** Groups queued trials into jobs. */
export interface Batching {
  /** How many jobs may run at once. */
  concurrency: number;
  add(trial: QueuedTrial): void;
  /** Removes and returns the next job's trials, which all belong to one suite. Empty only if the queue is. */
  take(): QueuedTrial[];
}

export interface SchedulerProgress {
  /** Called for each job that holds the mutant. */
  onStarted(mutant: MutantTrials): void;
  onFinished(mutant: MutantTrials): void;
}

/** How a mutant was killed, and by which test. */
export interface Verdict {
  how: Kill['how'];
  by: string;
}

/** The trials of each of `mutants`, on those of `suites` that could notice it. Both keep their order. */
export function trialsAcross(
  suites: TrialSuite[],
  source: string,
  mutants: number[],
  readers: Readers | undefined,
): MutantTrials[] {
  const trials = new Map(mutants.map((mutant): [number, MutantTrials] => [mutant, []]));
  for (const suite of suites) {
    for (const trial of trialsOf(suite.baseline, source, trials.keys(), { readers }))
      trials.get(trial.mutant)!.push({ suite, trial });
  }
  return [...trials.values()];
}

/** The first known kill of a mutant. */
export function verdictOf(mutant: MutantTrials): Verdict | undefined {
  for (const { suite, trial } of mutant) {
    const result = suite.resultOf(trial);
    if (typeof result === 'object' && 'how' in result)
      return { how: result.how, by: killerOf(suite.baseline, suite.name, result.test) };
  }
  return undefined;
}

/** Tries each mutant on its test files, in order, until one kills it. A trial that already has a result is not run. */
export async function runTrials(
  mutants: MutantTrials[],
  batching: Batching,
  progress?: SchedulerProgress,
): Promise<void> {
  function advance(position: number): void {
    const mutant = mutants[position]!;
    const next = verdictOf(mutant) ? undefined : mutant.find(({ suite, trial }) => !suite.resultOf(trial));
    if (next) batching.add({ ...next, position, isFirst: next === mutant[0] });
    else progress?.onFinished(mutant);
  }

  async function run(batch: QueuedTrial[]): Promise<void> {
    for (const { position } of batch) progress?.onStarted(mutants[position]!);
    await batch[0]!.suite.run(batch.map(({ trial }) => trial));
    for (const { position } of batch) advance(position);
  }

  for (const position of mutants.keys()) advance(position);
  const running = new Set<Promise<void>>();
  for (;;) {
    const batch = running.size < batching.concurrency ? batching.take() : [];
    if (batch.length > 0) {
      const job: Promise<void> = run(batch).then(() => void running.delete(job));
      running.add(job);
    } else if (running.size > 0) await Promise.race(running);
    else return;
  }
}
