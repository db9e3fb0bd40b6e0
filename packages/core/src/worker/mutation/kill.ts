import type { Kill, KillInput, KillOutput } from '../../shared/jobs/kill.ts';
import type { Driver } from '../runtime/driver.ts';
import { withMutantRunner, type MutantRunner } from './mutant-runner.ts';

const RECENT_KILLERS = 4;
/** A test that killed recently goes first, unless it costs this many times as much as the planned first test. */
const MAX_COST_RATIO = 20;

/** Finds a killer for each mutant, then drops the dispensable tests whose every kill another test makes too. */
export function kill(driver: Driver, input: KillInput): Promise<KillOutput> {
  return withMutantRunner(driver, input, (runner) => findKillers(runner, input));
}

async function findKillers(runner: MutantRunner, { trials, passing, dispensable }: KillInput): Promise<KillOutput> {
  const kills = new Map<number, Kill>();
  /** Per trial, the tests not yet seen to miss its mutant. */
  const untried = new Map<number, number[]>();
  const unjudged: number[] = [];
  const fuels = new Map(passing.map(({ index, fuel }) => [index, fuel]));
  let recent: number[] = [];

  async function findKiller(trial: number, tests: number[]): Promise<boolean> {
    const { kill: found, missed } = await runner.firstKill(trial, tests);
    if (!found && missed.length === 0 && !kills.has(trial)) unjudged.push(trial);
    if (!found) return false;
    kills.set(trial, found);
    const tried = new Set([...missed, found.test]);
    if (dispensable)
      untried.set(
        trial,
        tests.filter((test) => !tried.has(test)),
      );
    else if (found.test !== undefined) recent = [...new Set([found.test, ...recent])].slice(0, RECENT_KILLERS);
    return true;
  }

  for (const [trial, { tests }] of trials.entries()) {
    // Neighbouring mutants tend to be killed by the same test.
    const affordable = (fuels.get(tests[0]!)! + MAX_COST_RATIO) * MAX_COST_RATIO;
    const first = recent.filter((test) => fuels.get(test)! <= affordable && tests.includes(test));
    await findKiller(trial, [...first, ...tests.filter((test) => !first.includes(test))]);
  }

  const redundant: number[] = [];
  const costOf = (trial: number): number => (trials[trial]!.isStatic ? passing.length : 0) + untried.get(trial)!.length;
  for (const test of dispensable ?? []) {
    const credited = [...kills].filter(([, found]) => found.test === test).map(([trial]) => trial);
    let isNeeded = false;
    for (const trial of credited.sort((a, b) => costOf(a) - costOf(b))) {
      const others = untried.get(trial)!.filter((other) => other !== test && !redundant.includes(other));
      isNeeded = !(await findKiller(trial, others)) || kills.get(trial)!.test === test;
      if (isNeeded) break;
      // If `test` is kept after all, it can stand in for the new killer.
      untried.get(trial)!.unshift(test);
    }
    if (!isNeeded) redundant.push(test);
  }
  return {
    kills: [...kills].map(([trial, found]) => ({ ...found, trial, mutant: trials[trial]!.mutant })),
    unjudged,
    unstable: [...runner.unstable],
    redundant,
  };
}
