import { Random } from '../../search/random.ts';
import { PATIENT } from './baseline.ts';
import type { Driver } from './driver.ts';
import { Suite, type Failure } from './suite.ts';

export interface Trial {
  zone?: string;
  order: 'forward' | 'reverse' | 'shuffled' | 'alone';
}

export interface StabilityInput {
  testFile: string;
  trials: Trial[];
  /** The tests to try. By default, all that are not skipped. */
  tests?: number[];
}

export interface StabilityOutput {
  loadFailure?: Failure;
  /** Every test that ran, with the first trial that it failed. */
  tests: { index: number; titles: string[]; failed?: { trial: Trial; failure: Failure } }[];
}

/** Runs a test file under changed conditions, each time on fresh module state. */
export async function stability(driver: Driver, { testFile, trials, tests }: StabilityInput): Promise<StabilityOutput> {
  driver.forget([testFile]);
  const seen = new Map<number, StabilityOutput['tests'][number]>();

  async function attempt(trial: Trial): Promise<Failure | undefined> {
    let suite = await Suite.collect(driver, testFile);
    if (suite.loadFailure) return suite.loadFailure;
    const all = tests ?? suite.runnable;
    const ordered =
      trial.order === 'reverse'
        ? all.toReversed()
        : trial.order === 'shuffled'
          ? new Random(all.length).shuffle(all)
          : all;
    const batches = trial.order === 'alone' ? all.map((index) => [index]) : [ordered];
    for (const [position, batch] of batches.entries()) {
      if (position > 0) suite = await Suite.collect(driver, testFile);
      for (const { index, failure, isSkipped } of await suite.run(batch, { limits: () => PATIENT })) {
        if (isSkipped) continue;
        if (!seen.has(index)) seen.set(index, { index, titles: suite.titlesOf(index) });
        if (failure) seen.get(index)!.failed ??= { trial, failure };
      }
    }
    return undefined;
  }

  for (const trial of trials) {
    const loadFailure = await (trial.zone ? driver.inZone(trial.zone, () => attempt(trial)) : attempt(trial));
    if (loadFailure) return { loadFailure, tests: [] };
  }
  return { tests: [...seen.values()].sort((a, b) => a.index - b.index) };
}
