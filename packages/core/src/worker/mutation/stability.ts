import type { Failure } from '../../shared/jobs/failure.ts';
import type { StabilityInput, StabilityOutput, StabilityTrial } from '../../shared/jobs/stability.ts';
import { Random } from '../../shared/random.ts';
import { withCommonJs } from '../runtime/commonjs.ts';
import type { Driver } from '../runtime/driver.ts';
import { changedVariables, changeInputs } from '../runtime/outside/change.ts';
import { isFixed } from '../runtime/outside/variables.ts';
import { Suite } from '../runtime/suite.ts';
import { PATIENT } from './baseline.ts';

interface Outcome {
  loadFailure?: Failure;
  runs: Map<number, { titles: string[]; failure?: Failure }>;
}

/** Whether the set-up files load with an input changed. If not, no test of the project runs on such a machine. */
const bearable = new Map<string, boolean>();

/** Runs a test file under changed conditions, each time on fresh module state. */
export function stability(driver: Driver, input: StabilityInput): Promise<StabilityOutput> {
  // What is loaded with `require()` must read the changed inputs anew too.
  return withCommonJs({}, () => runTrials(driver, input));
}

async function runTrials(driver: Driver, { testFile, trials, tests }: StabilityInput): Promise<StabilityOutput> {
  driver.forget([testFile]);
  const seen = new Map<number, StabilityOutput['tests'][number]>();
  const failureIn = ({ loadFailure, runs }: Outcome, index: number): Failure | undefined =>
    loadFailure ?? runs.get(index)?.failure;

  for (const trial of trials) {
    const attemptWith = (inputs: string[]): Promise<Outcome> => attempt(driver, testFile, trial, inputs, tests);
    const variant = trial.changes?.variant ?? 0;
    const isBearable = (input: string): boolean => bearable.get(`${variant} ${input}`) !== false;
    let inputs = trial.changes?.inputs.filter(isBearable) ?? [];
    let outcome = await attemptWith(inputs);
    if (outcome.loadFailure) {
      for (const input of inputs.filter((each) => !bearable.has(`${variant} ${each}`)))
        bearable.set(`${variant} ${input}`, await changing(driver, trial, [input], () => driver.canSetUp()));
      if (!inputs.every(isBearable)) outcome = await attemptWith((inputs = inputs.filter(isBearable)));
    }
    const isNews = (index: number): boolean => failureIn(outcome, index) !== undefined && !seen.get(index)?.failed;
    const hasFailed = outcome.loadFailure !== undefined || [...outcome.runs.keys()].some(isNews);
    const unchanged = hasFailed && inputs.length > 0 ? await attemptWith([]) : outcome;
    if (unchanged.loadFailure) return { loadFailure: unchanged.loadFailure, tests: [] };

    const singly = new Map<string, Outcome>();
    for (const [index, { titles, failure }] of new Map([...unchanged.runs, ...outcome.runs])) {
      if (!seen.has(index)) seen.set(index, { index, titles });
      if (!isNews(index)) continue;
      const suspects = unchanged.runs.get(index)?.failure ? [] : inputs;
      for (const input of suspects)
        if (!singly.has(input)) singly.set(input, inputs.length > 1 ? await attemptWith([input]) : outcome);
      const culprits = suspects.filter((input) => failureIn(singly.get(input)!, index));
      seen.get(index)!.failed = {
        trial,
        failure: outcome.loadFailure ?? failure!,
        inputs: culprits.length > 0 ? culprits : suspects,
      };
    }
  }
  return { tests: [...seen.values()].sort((a, b) => a.index - b.index) };
}

function attempt(
  driver: Driver,
  testFile: string,
  trial: StabilityTrial,
  inputs: string[],
  tests: number[] | undefined,
): Promise<Outcome> {
  return changing(driver, trial, inputs, () => runInOrder(driver, testFile, trial.order, tests));
}

function changing<T>(
  driver: Driver,
  { zone, changes }: StabilityTrial,
  inputs: string[],
  work: () => Promise<T>,
): Promise<T> {
  const variant = changes?.variant ?? 0;
  const variables = { ...changedVariables(inputs, variant), ...(zone && !isFixed('TZ') && { TZ: zone }) };
  return driver.withVariables(variables, async () => {
    const undo = inputs.length > 0 ? changeInputs(inputs, variant) : undefined;
    try {
      return await work();
    } finally {
      undo?.();
    }
  });
}

async function runInOrder(
  driver: Driver,
  testFile: string,
  order: StabilityTrial['order'],
  tests: number[] | undefined,
): Promise<Outcome> {
  const runs: Outcome['runs'] = new Map();
  let suite = await Suite.collect(driver, testFile);
  if (suite.loadFailure) return { loadFailure: suite.loadFailure, runs };
  const all = tests ?? suite.runnable;
  const ordered =
    order === 'reverse' ? all.toReversed() : order === 'shuffled' ? new Random(all.length).shuffle(all) : all;
  const batches = order === 'alone' ? all.map((index) => [index]) : [ordered];
  for (const [position, batch] of batches.entries()) {
    if (position > 0) suite = await Suite.collect(driver, testFile);
    for (const { index, failure, isSkipped } of await suite.run(batch, { limits: () => PATIENT }))
      if (!isSkipped) runs.set(index, { titles: suite.titlesOf(index), failure });
  }
  return { runs };
}
