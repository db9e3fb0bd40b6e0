import type { MutantTrial } from '../../shared/jobs/kill.ts';
import type { ScoredSuite } from './scored-suite.ts';

/** Bounds the work that is lost when a mutant takes its worker down. */
const MAX_JOB_MS = 3000;
/** A first run overstates what tests cost, so a long queue is never cut finer than this. */
const MIN_JOB_TRIALS = 24;
/** A job is worth its set-up only if it is this many times as long. */
const MIN_JOB_LOADS = 10;
/** Most mutants fall to one of their first tests, unless they have already outlived another file's. */
const SHARE_OF_TESTS_RUN = { first: 0.15, later: 0.8 };

export interface SuiteTrial {
  suite: ScoredSuite;
  trial: MutantTrial;
}

/** The test files that could kill one mutant, likeliest first. */
export type MutantTrials = SuiteTrial[];

interface Waiting {
  suiteTrials: MutantTrials;
  trial: MutantTrial;
  ms: number;
}

interface Progress {
  onOpened(suiteTrials: MutantTrials): void;
  onClosed(suiteTrials: MutantTrials): void;
}

export function killOf(suiteTrials: MutantTrials): SuiteTrial | undefined {
  return suiteTrials.find(({ suite, trial }) => {
    const result = suite.resultOf(trial);
    return typeof result === 'object' && 'how' in result;
  });
}

/**
 * Takes each mutant from test file to test file until one kills it. Jobs are cut by expected time, and get shorter as
 * the work runs out, so that all workers finish together however the mutants are spread over files.
 */
export async function runTrials(
  cases: MutantTrials[],
  workers: number,
  { onOpened, onClosed }: Progress,
): Promise<void> {
  const queues = new Map<ScoredSuite, { waiting: Waiting[]; ms: number; testMs: Map<number, number> }>();

  function advance(suiteTrials: MutantTrials): void {
    const next = killOf(suiteTrials) ? undefined : suiteTrials.find(({ suite, trial }) => !suite.resultOf(trial));
    if (!next) return onClosed(suiteTrials);
    const { suite, trial } = next;
    if (!queues.has(suite)) {
      const testMs = new Map(suite.known.baseline.tests.map(({ index, ms }) => [index, ms]));
      queues.set(suite, { waiting: [], ms: 0, testMs });
    }
    const queue = queues.get(suite)!;
    const testsMs = trial.tests.reduce((sum, test) => sum + queue.testMs.get(test)!, 0);
    const share = SHARE_OF_TESTS_RUN[next === suiteTrials[0] ? 'first' : 'later'];
    const ms = 1 + testsMs * share + (trial.isStatic ? loadMsOf(suite) : 0);
    queue.waiting.push({ suiteTrials, trial, ms });
    queue.ms += ms;
  }

  function nextJob(): Promise<void> | undefined {
    const open = [...queues].filter(([, { waiting }]) => waiting.length > 0);
    if (open.length === 0) return undefined;
    const [suite, queue] = open.reduce((a, b) => (b[1].ms > a[1].ms ? b : a));
    const fairShare = open.reduce((sum, [, { ms }]) => sum + ms, 0) / (2 * workers);
    const budget = Math.max(Math.min(fairShare, MAX_JOB_MS), MIN_JOB_LOADS * loadMsOf(suite));
    let [count, ms] = [0, 0];
    const least = Math.min(MIN_JOB_TRIALS, queue.waiting.length / (2 * workers));
    while (count < queue.waiting.length && (ms < budget || count < least)) ms += queue.waiting[count++]!.ms;
    queue.ms -= ms;
    const taken = queue.waiting.splice(0, count);
    for (const { suiteTrials } of taken) onOpened(suiteTrials);
    return suite
      .judge(taken.map(({ trial }) => trial))
      .then(() => taken.forEach(({ suiteTrials }) => advance(suiteTrials)));
  }

  cases.forEach(advance);
  const running = new Set<Promise<void>>();
  for (;;) {
    const job = running.size < workers ? nextJob() : undefined;
    if (job) {
      const tracked: Promise<void> = job.then(() => void running.delete(tracked));
      running.add(tracked);
    } else if (running.size > 0) await Promise.race(running);
    else return;
  }
}

/** Roughly what collecting the file again costs. */
function loadMsOf({ known: { baseline } }: ScoredSuite): number {
  return 3 + baseline.testCount * 0.04 + baseline.inputs.files.length * 0.3;
}
