import type { Failure } from '../../shared/jobs/failure.ts';
import type { StabilityInput, StabilityOutput, StabilityTrial } from '../../shared/jobs/stability.ts';
import { Random } from '../../shared/random.ts';
import type { Driver } from '../runtime/driver.ts';
import { Suite } from '../runtime/suite.ts';
import { PATIENT } from './baseline.ts';

/** Runs a test file under changed conditions, each time on fresh module state. */
export async function stability(driver: Driver, { testFile, trials, tests }: StabilityInput): Promise<StabilityOutput> {
  driver.forget([testFile]);
  const seen = new Map<number, StabilityOutput['tests'][number]>();

  async function attempt(trial: StabilityTrial): Promise<Failure | undefined> {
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
