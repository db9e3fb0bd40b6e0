import type { Batching, QueuedTrial, TrialSuite } from './scheduler.ts';

/** Bounds the work that is lost when a mutant crashes its worker. */
const MAX_JOB_MS = 3000;
/** A first run overstates what tests cost, so a long queue is never cut finer than this. */
const MIN_JOB_TRIALS = 24;
/** A job is worth its set-up only if it is this many times as long. */
const MIN_JOB_LOADS = 10;
/** Most mutants are killed by one of their first tests, unless they have already survived another file's. */
const SHARE_OF_TESTS_RUN = { first: 0.15, later: 0.8 };

interface SuiteQueue {
  waiting: { queued: QueuedTrial; ms: number }[];
  /** The expected time of all that waits. */
  ms: number;
  testMs: Map<number, number>;
}

/**
 * One job per suite, one after another. Which test kills a mutant first depends on the other trials of its job, so only
 * this batching gives the same killers whatever the timing. Every mutant must list its suites in the order of `suites`.
 */
export function orderedBatching(suites: TrialSuite[]): Batching {
  const queues = new Map(suites.map((suite): [TrialSuite, QueuedTrial[]] => [suite, []]));
  return {
    concurrency: 1,
    add: (queued) => void queues.get(queued.suite)!.push(queued),
    take() {
      const queue = [...queues.values()].find(({ length }) => length > 0) ?? [];
      return queue.splice(0).sort((a, b) => a.position - b.position);
    },
  };
}

/**
 * Jobs are cut by expected time, and get shorter as the work runs out, so that all workers finish together however the
 * mutants are spread over files.
 */
export function balancedBatching(workers: number): Batching {
  const queues = new Map<TrialSuite, SuiteQueue>();
  return {
    concurrency: workers,
    add(queued) {
      const { suite, trial, isFirst } = queued;
      if (!queues.has(suite)) {
        const testMs = new Map(suite.baseline.tests.map(({ index, ms }) => [index, ms]));
        queues.set(suite, { waiting: [], ms: 0, testMs });
      }
      const queue = queues.get(suite)!;
      const testsMs = trial.tests.reduce((sum, test) => sum + queue.testMs.get(test)!, 0);
      const share = SHARE_OF_TESTS_RUN[isFirst ? 'first' : 'later'];
      const ms = 1 + testsMs * share + (trial.isStatic ? loadMsOf(suite) : 0);
      queue.waiting.push({ queued, ms });
      queue.ms += ms;
    },
    take() {
      const open = [...queues].filter(([, { waiting }]) => waiting.length > 0);
      if (open.length === 0) return [];
      const [suite, queue] = open.reduce((a, b) => (b[1].ms > a[1].ms ? b : a));
      const fairShare = open.reduce((sum, [, { ms }]) => sum + ms, 0) / (2 * workers);
      const budget = Math.max(Math.min(fairShare, MAX_JOB_MS), MIN_JOB_LOADS * loadMsOf(suite));
      const least = Math.min(MIN_JOB_TRIALS, queue.waiting.length / (2 * workers));
      let [count, ms] = [0, 0];
      while (count < queue.waiting.length && (ms < budget || count < least)) ms += queue.waiting[count++]!.ms;
      queue.ms -= ms;
      return queue.waiting.splice(0, count).map(({ queued }) => queued);
    },
  };
}

/** Roughly what collecting the file again costs. */
function loadMsOf({ baseline }: TrialSuite): number {
  return 3 + baseline.testCount * 0.04 + baseline.inputs.files.length * 0.3;
}
