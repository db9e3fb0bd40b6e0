import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { balancedBatching } from '../../engine/mutation/batching.ts';
import { runTrials, verdictOf, type MutantTrials, type TrialSuite } from '../../engine/mutation/scheduler.ts';
import { passingOf } from '../../engine/mutation/trials.ts';
import type { Project } from '../../engine/project/project.ts';
import { unsupportedSourcesOf } from '../../engine/project/unsupported.ts';
import type { Context } from '../../engine/session.ts';
import { TestwrightError } from '../../shared/errors.ts';
import type { MutantTrial } from '../../shared/jobs/kill.ts';
import type { MutantTally, ScoredFile, ScoredMutant, ScoreReport, WeakTest } from '../../shared/reports/score.ts';
import type { Selection } from '../../shared/requests.ts';
import { mutantTrialsOf, planOf, verdictsOf, type ScorePlan } from './mutants.ts';
import { openSuite, type ScoredSuite } from './scored-suite.ts';
import { sourcesToScore, testsFor } from './select.ts';
import { weakTestsOf } from './weak-tests.ts';

export interface ScoreRequest extends Omit<Selection, 'shard'> {
  /** The percentage that the score must reach. */
  min?: number;
}

/** Runs the project's tests against the mutants of the selected files, and judges each test's assertions. */
export async function score(context: Context, request: ScoreRequest): Promise<ScoreReport> {
  const { project, emit, signal } = context;
  const { min } = request;
  if (min !== undefined && !(min >= 0 && min <= 100))
    throw new TestwrightError('BAD_USAGE', `A minimum of ${min} is no percentage. Give a number from 0 to 100.`);
  const started = performance.now();
  const sources = await sourcesToScore(project, request);
  emit({ type: 'planned', files: sources.map((source) => project.nameOf(source)) });

  const tests = await testsFor(project, sources);
  const [suites, plans] = await Promise.all([
    pLimit(project.settings.workers).map(tests, (test) => {
      signal.throwIfAborted();
      return openSuite(context, test);
    }),
    pLimit(1).map(sources, async (source) => {
      // Planning blocks the event loop, and starting workers are waiting for modules.
      await setImmediate();
      return planOf(context, source);
    }),
  ]);
  const trials = new Map(plans.map((plan) => [plan, mutantTrialsOf(plan, suites)]));
  let weakTests: WeakTest[];
  try {
    await runWithProgress(context, trials);
    weakTests = await findWeakTests(project, suites, trials);
  } finally {
    // An interrupted run keeps what it has found.
    for (const suite of suites) context.suites.save(suite);
    project.graph.save();
  }

  const blindSpots = await blindSpotsOf(project, suites);
  const files = plans.map((plan): ScoredFile => {
    const { source, problem, secretSpans } = plan;
    const mutantResults = verdictsOf(
      plan,
      project.files.read(source) ?? '',
      trials.get(plan)!,
      suites,
      blindSpots.get(source),
    );
    const mutants = tallyOf(mutantResults);
    return { source: project.nameOf(source), score: scoreOf(mutants), mutants, mutantResults, secretSpans, problem };
  });
  const mutants = tallyOf(files.flatMap(({ mutantResults }) => mutantResults));
  const isMet = (percent: number): boolean =>
    files.every(({ problem }) => !problem) && (mutants.killed + mutants.timeout) * 100 >= percent * mutants.total;
  return {
    root: project.root,
    score: scoreOf(mutants),
    mutants,
    files,
    unsupported: await unsupportedSourcesOf(project, request),
    passingTests: suites.reduce(
      (sum, { baseline, record }) => sum + passingOf(baseline).length - record.unstable.length,
      0,
    ),
    weakTests,
    ignoredTests: suites.flatMap(({ record, unstableTests }) => [...record.ignored, ...unstableTests]),
    reusedTestFiles: suites.filter(({ isReused }) => isReused).length,
    minimum: min === undefined ? undefined : { percent: min, isMet: isMet(min) },
    seconds: (performance.now() - started) / 1000,
  };
}

async function runWithProgress({ project, emit }: Context, trials: Map<ScorePlan, MutantTrials[]>): Promise<void> {
  const progress = new Map<MutantTrials, { source: string; left: number }>();
  for (const [plan, all] of trials) {
    const file = { source: project.nameOf(plan.source), left: all.length };
    for (const each of all) progress.set(each, file);
    if (file.left === 0) emit({ type: 'file-finished', source: file.source });
  }
  const started = new Set<string>();
  await runTrials([...progress.keys()], balancedBatching(project.settings.workers), {
    onStarted(mutant) {
      const { source } = progress.get(mutant)!;
      if (!started.has(source)) emit({ type: 'file-started', source });
      started.add(source);
    },
    onFinished(mutant) {
      const file = progress.get(mutant)!;
      if (--file.left === 0) emit({ type: 'file-finished', source: file.source });
    },
  });
}

async function findWeakTests(
  project: Project,
  suites: ScoredSuite[],
  trials: Map<ScorePlan, MutantTrials[]>,
): Promise<WeakTest[]> {
  const scored = new Set([...trials.keys()].filter(({ problem }) => !problem).map(({ source }) => source));
  const killable = new Map<TrialSuite, MutantTrial[]>(suites.map((suite) => [suite, []]));
  for (const mutant of [...trials.values()].flat()) {
    if (!verdictOf(mutant)) continue;
    for (const { suite, trial } of mutant) {
      const result = suite.resultOf(trial);
      // A mutant that takes down the whole file says nothing about one test.
      if (!result || (typeof result === 'object' && 'test' in result && result.test !== undefined))
        killable.get(suite)!.push(trial);
    }
  }
  const found = await pLimit(project.settings.workers).map(suites, (suite) =>
    weakTestsOf(suite, killable.get(suite)!, scored),
  );
  return found.flat();
}

/** The sources whose mutants some test could not be run against, each with the reason. */
async function blindSpotsOf(project: Project, suites: ScoredSuite[]): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  const working = suites.filter(({ baseline }) => passingOf(baseline).length > 0);
  const tested = new Set(working.flatMap(({ baseline }) => baseline.inputs.files));
  for (const suite of suites) {
    if (working.includes(suite)) {
      for (const source of suite.record.unmutable)
        reasons.set(source, `${suite.name} loads it around Vite, by require() or as an external module`);
    } else if (suite.record.ignored.length > 0) {
      for (const source of await project.graph.closureOf([suite.text.path]))
        if (!tested.has(source)) reasons.set(source, `every test that loads it was left out, as in ${suite.name}`);
    }
  }
  return reasons;
}

function tallyOf(results: ScoredMutant[]): MutantTally {
  const count = (wanted: ScoredMutant['status']): number => results.filter(({ status }) => status === wanted).length;
  return {
    total: results.length,
    killed: count('killed'),
    timeout: count('timeout'),
    survived: count('survived'),
    notCovered: count('not covered'),
    notJudged: count('not judged'),
  };
}

function scoreOf({ total, killed, timeout, notJudged }: MutantTally): number | null {
  return total === notJudged ? null : Math.floor((1000 * (killed + timeout)) / (total - notJudged)) / 10;
}
