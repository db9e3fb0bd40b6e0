import pLimit from 'p-limit';
import type { Baseline, TestBaseline } from '../../shared/jobs/baseline.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { IgnoredTest } from '../../shared/reports/generate.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { Project } from '../project/project.ts';
import { orderedBatching } from './batching.ts';
import { DeferredTrials, isSlowTrial } from './deferred-trials.ts';
import { FailingTests } from './failing-tests.ts';
import { survey } from './instrument/survey.ts';
import { readersOf, type Readers } from './readers.ts';
import { runTrials, trialsAcross, verdictOf, type Verdict } from './scheduler.ts';
import type { SuiteCache } from './suite-cache.ts';
import { failingOf, type SuiteResults } from './suite-results.ts';
import type { SuiteText } from './suite-runner.ts';
import { passingOf } from './trials.ts';

export type { Verdict };

/** What some test files do for one source file. */
export interface Protection {
  kills: Map<number, Verdict>;
  /** The mutants that are not among `kills`, but may be once they are judged. */
  deferred?: DeferredTrials;
  /** The mutants whose code some passing test ran. */
  covered: Set<number>;
  passing: TestBaseline[];
  /** The tests that fail for a reason of their own, not because they ran confined. */
  failing: TestBaseline[];
  ignored: IgnoredTest[];
  loadFailure?: Failure;
}

/** Finds out what the tests that a project already has do for one source at a time. */
export class ExistingTests {
  readonly failing: FailingTests;
  readonly #project: Project;
  readonly #cache: SuiteCache;

  constructor(project: Project, cache: SuiteCache) {
    this.#project = project;
    this.#cache = cache;
    this.failing = new FailingTests(project, cache);
  }

  /**
   * Tries each mutant on `texts`, in order, until one kills it. The answer decides which tests are written, so it reuses
   * no earlier result, and does not depend on timing or on the number of workers.
   */
  async protectionOf(
    source: string,
    texts: SuiteText[],
    mutants: number[],
    signal: AbortSignal,
    mayDefer = false,
  ): Promise<Protection> {
    // Sources often share their suites, and would otherwise all wait for the same one.
    const suites = await pLimit(this.#project.settings.workers).map(texts, (text) => {
      signal.throwIfAborted();
      return this.#cache.open(text, signal);
    });
    const actsAtLoad = suites.some(({ baseline }) => baseline.loadReach[source]?.mutants.length);
    const trials = trialsAcross(suites, source, mutants, actsAtLoad ? this.#readersOf(source) : undefined);
    const slow = new Set(mayDefer ? trials.flat().filter((each) => isSlowTrial(each, suites)) : []);
    await runTrials(
      trials.map((mutant) => mutant.filter((each) => !slow.has(each))),
      orderedBatching(suites),
    );
    const deferred = trials.filter((mutant) => !verdictOf(mutant) && mutant.some((each) => slow.has(each)));

    const kills = new Map<number, Verdict>();
    for (const mutant of trials) {
      const verdict = verdictOf(mutant);
      if (verdict) kills.set(mutant[0]!.trial.mutant, verdict);
    }
    const working = suites.filter(({ baseline, jobFailure }) => passingOf(baseline).length > 0 && !jobFailure);
    return {
      kills,
      deferred: deferred.length > 0 ? new DeferredTrials(deferred, suites, kills) : undefined,
      covered: new Set(working.flatMap(({ baseline }) => baseline.executed[source] ?? [])),
      passing: suites.flatMap(({ baseline }) => passingOf(baseline)),
      failing: suites.flatMap(({ record }) => failingOf(record)),
      ignored: suites.flatMap((suite) => this.#ignoredIn(suite, source)),
      loadFailure: suites.find(({ baseline, record }) => baseline.loadFailure && !record.passesUninstrumented?.loading)
        ?.baseline.loadFailure,
    };
  }

  async baselineOf(suite: SuiteText): Promise<Baseline> {
    return (await this.#cache.traceOf(suite)).baseline;
  }

  #ignoredIn({ name: file, baseline, record, jobFailure, unstableTests }: SuiteResults, source: string): IgnoredTest[] {
    const ignored = [...record.ignored];
    if (passingOf(baseline).length > 0 && record.unmutable.includes(source))
      ignored.push({ file, reason: `loads ${this.#project.nameOf(source)} around Vite, so it never sees a mutant` });
    if (jobFailure) ignored.push({ file, reason: jobFailure });
    return [...ignored, ...unstableTests];
  }

  #readersOf(source: string): Readers {
    const file = parse(source, this.#project.files.read(source) ?? '');
    return readersOf(file, survey(file).plan);
  }
}
