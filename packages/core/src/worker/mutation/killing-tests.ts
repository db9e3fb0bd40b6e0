import type { MutantRunnerInput } from '../../shared/jobs/kill.ts';
import type { Driver } from '../runtime/driver.ts';
import { withMutantRunner } from './mutant-runner.ts';

/** Finds those of the trials' tests that kill at least one of the mutants. */
function findKillingTests(driver: Driver, input: MutantRunnerInput): Promise<number[]> {
  return withMutantRunner(driver, input, async (runner) => {
    const killers = new Set<number>();
    for (const [position, trial] of input.trials.entries()) {
      let tests = trial.tests.filter((test) => !killers.has(test));
      while (tests.length > 0) {
        const { kill, missed } = await runner.firstKill(position, tests);
        if (kill?.test === undefined || !tests.includes(kill.test)) break;
        killers.add(kill.test);
        tests = tests.filter((test) => test !== kill.test && !missed.includes(test));
      }
    }
    return [...killers];
  });
}

export const SCORE_JOBS = { findKillingTests };
