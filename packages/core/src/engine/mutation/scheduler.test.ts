import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Baseline } from '../../shared/jobs/baseline.ts';
import type { MutantTrial } from '../../shared/jobs/kill.ts';
import { balancedBatching, orderedBatching } from './batching.ts';
import { runTrials, verdictOf, type MutantTrials, type TrialResult, type TrialSuite } from './scheduler.ts';

const SUITES = 4;
const RESULTS = { kills: { how: 'failed', test: 0 }, misses: 'missed', fails: { reason: 'crashed' } } as const;

/** What each suite does to each mutant, how slow its test is, and how many event-loop turns its jobs take. */
const scenarios = fc.record({
  table: fc.array(
    fc.array(fc.constantFrom('kills', 'misses', 'misses', 'fails', 'unrelated'), {
      minLength: SUITES,
      maxLength: SUITES,
    }),
    { maxLength: 80, size: 'max' },
  ),
  testMs: fc.array(fc.integer({ min: 0, max: 2000 }), { minLength: SUITES, maxLength: SUITES }),
  turns: fc.array(fc.nat(4), { minLength: SUITES, maxLength: SUITES }),
});
type Scenario = typeof scenarios extends fc.Arbitrary<infer Value> ? Value : never;

function setUp({ table, testMs, turns }: Scenario) {
  const jobs: { suite: number; mutants: number[] }[] = [];
  const load = { now: 0, peak: 0 };
  const suites = testMs.map((ms, suite): TrialSuite => {
    const results = new Map<number, TrialResult>();
    const tests = [{ index: 0, titles: ['works'], ms }];
    return {
      name: `suite ${suite}`,
      baseline: { tests, testCount: 1, inputs: { files: [] } } as unknown as Baseline,
      resultOf: ({ mutant }) => results.get(mutant),
      async run(trials) {
        jobs.push({ suite, mutants: trials.map(({ mutant }) => mutant) });
        load.peak = Math.max(load.peak, ++load.now);
        for (let turn = 0; turn < turns[suite]!; turn++) await setImmediate();
        load.now--;
        for (const { mutant } of trials) results.set(mutant, RESULTS[table[mutant]![suite] as keyof typeof RESULTS]);
      },
    };
  });
  const mutants = table.map((row, mutant): MutantTrials => {
    const trial: MutantTrial = { source: '/cart.ts', mutant, tests: [0], isStatic: mutant % 7 === 0 };
    return suites.filter((_, suite) => row[suite] !== 'unrelated').map((suite) => ({ suite, trial }));
  });
  return { suites, mutants, jobs, load };
}

/** The suites that a mutant must be tried on: the related ones, up to the first that kills it. */
function dueFor(row: string[]): number[] {
  const last = row.includes('kills') ? row.indexOf('kills') : row.length;
  return [...row.keys()].filter((suite) => suite <= last && row[suite] !== 'unrelated');
}

const check = <Values>(property: fc.IAsyncProperty<Values>): Promise<void> =>
  fc.assert(property, { seed: 1, numRuns: 100 });

test('each mutant is tried on its suites in order until the first kill, for any number of workers', () =>
  check(
    fc.asyncProperty(scenarios, fc.integer({ min: 1, max: 8 }), async (scenario, workers) => {
      const { mutants, jobs, load } = setUp(scenario);
      const finished: number[] = [];
      await runTrials(mutants, balancedBatching(workers), {
        onStarted: (mutant) => expect(finished).not.toContain(mutants.indexOf(mutant)),
        onFinished: (mutant) => finished.push(mutants.indexOf(mutant)),
      });

      const tried = mutants.map((_, id) =>
        jobs.flatMap((job) => job.mutants.filter((each) => each === id).map(() => job.suite)),
      );
      expect(tried).toEqual(scenario.table.map(dueFor));
      expect(mutants.map((mutant) => verdictOf(mutant)?.by)).toEqual(
        scenario.table.map((row) => (row.includes('kills') ? `suite ${row.indexOf('kills')} > works` : undefined)),
      );
      expect(finished.sort((a, b) => a - b)).toEqual([...mutants.keys()]);
      expect(load.peak).toBeLessThanOrEqual(workers);
    }),
  ));

test('ordered batching gives each suite one job, with the mutants still alive in their order, whatever the timing', () =>
  check(
    fc.asyncProperty(scenarios, async (scenario) => {
      const { suites, mutants, jobs } = setUp(scenario);
      await runTrials(mutants, orderedBatching(suites));

      const due = scenario.table.map(dueFor);
      const expected = suites.map((_, suite) => ({
        suite,
        mutants: [...due.keys()].filter((mutant) => due[mutant]!.includes(suite)),
      }));
      expect(jobs).toEqual(expected.filter((job) => job.mutants.length > 0));
    }),
  ));

test('a second run over the same results runs nothing', () =>
  check(
    fc.asyncProperty(scenarios, async (scenario) => {
      const { mutants, jobs } = setUp(scenario);
      await runTrials(mutants, balancedBatching(2));
      jobs.length = 0;
      await runTrials(mutants, balancedBatching(2));

      expect(jobs).toEqual([]);
    }),
  ));

test('the mutants of one slow suite are spread over all workers', async () => {
  const { mutants, load } = setUp({ table: Array.from({ length: 200 }, () => ['kills']), testMs: [500], turns: [1] });
  await runTrials(mutants, balancedBatching(4));

  expect(load.peak).toBe(4);
});

test('a cancelled job ends the run, and no further job starts', async () => {
  const { suites, mutants, jobs } = setUp({ table: [['misses', 'kills']], testMs: [1, 1], turns: [0, 0] });
  suites[0]!.run = () => Promise.reject(new Error('cancelled'));

  await expect(runTrials(mutants, orderedBatching(suites))).rejects.toThrow('cancelled');
  expect(jobs).toEqual([]);
});
