import type { Driver } from './driver.ts';
import { MutantRunner, type Kill, type MutantRunnerInput, type MutantTrial } from './mutant-runner.ts';

export interface KillInput extends MutantRunnerInput {
  trials: MutantTrial[];
  /** Tests that must each kill a mutant which no other test kills. The first listed are the first to go. */
  dispensable?: number[];
}

export interface KillOutput {
  kills: Kill[];
  redundant: number[];
}

/** Finds a killer for each mutant, then drops the dispensable tests whose every kill another test makes too. */
export async function kill(driver: Driver, input: KillInput): Promise<KillOutput> {
  const runner = new MutantRunner(driver, input);
  const kills = new Map<MutantTrial, Kill>();
  /** Per mutant, the tests not yet seen to miss it. */
  const untried = new Map<MutantTrial, number[]>();

  async function seek(trial: MutantTrial, tests: number[]): Promise<boolean> {
    const found = await runner.firstKill({ ...trial, tests });
    if (found?.test !== undefined) untried.set(trial, tests.slice(tests.indexOf(found.test) + 1));
    if (found) kills.set(trial, found);
    return found !== undefined;
  }

  for (const trial of input.trials) await seek(trial, trial.tests);

  const redundant: number[] = [];
  for (const test of input.dispensable ?? []) {
    const credited = [...kills].filter(([, found]) => found.test === test).map(([trial]) => trial);
    credited.sort((a, b) => Number(a.isStatic) - Number(b.isStatic) || untried.get(a)!.length - untried.get(b)!.length);
    let isNeeded = false;
    for (const trial of credited) {
      const others = untried.get(trial)!.filter((other) => other !== test && !redundant.includes(other));
      isNeeded = !(await seek(trial, others));
      if (isNeeded) break;
      // Should `test` stay after all, the new killer is not the only one.
      untried.get(trial)!.unshift(test);
    }
    if (!isNeeded) redundant.push(test);
  }
  return { kills: [...kills.values()], redundant };
}
