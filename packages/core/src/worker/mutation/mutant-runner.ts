import type { Sharing } from '../../shared/jobs/baseline.ts';
import type { Kill, MutantRunnerInput, MutantTrial } from '../../shared/jobs/kill.ts';
import type { Activity } from '../../shared/jobs/protocol.ts';
import { withAllowances } from '../runtime/allowances.ts';
import { withCommonJs } from '../runtime/commonjs.ts';
import type { Driver } from '../runtime/driver.ts';
import { heartbeat } from '../runtime/heartbeat.ts';
import { loadedSources } from '../runtime/modules.ts';
import { probes, runtime } from '../runtime/probe.ts';
import { Suite, type Limits, type TestRun } from '../runtime/suite.ts';

/** A mutant counts as never ending past this much fuel: 50 times that of a cheap original, and 6 times that of a costly one. */
export function fuelLimitFor(original: number): number {
  return Math.min(original * 50, original * 6 + 100_000) + 20_000;
}

/** How long a test that took `ms` may wait on a promise before it counts as hung. */
export function waitLimitFor(ms: number): number {
  return 100 + ms * 3;
}

/** Where tests share state, this many are tried on a used collection before a fresh one is worth its cost. */
const QUICK_TESTS = 8;
/** Vitest walks all the tests of a run even after one has failed, so runs start small and grow by this factor. */
const BATCH_GROWTH = 4;

/** Such a test, which renders a page or sends requests, costs more than a fresh collection does. */
const SLOW_TEST_MS = 150;

const MIN_STATIC_TRIALS = 10;

export interface MutantOutcome {
  kill?: Kill;
  /** The tests that were seen to pass with the mutant. With no kill and none of these, there is no verdict. */
  missed: number[];
}

interface ActiveTrial extends MutantTrial {
  activity: Activity;
}

interface BatchResult {
  failed?: TestRun;
  missed: number[];
}

/**
 * Runs a test file's tests against mutants, collecting it again only when it must. A failure is a kill only if the same
 * test passes without the mutant, and where tests share state, a mutant survives only on a fresh collection.
 */
export class MutantRunner {
  /** Tests that passed in the baseline, but do not pass again without a mutant. */
  readonly unstable = new Set<number>();
  readonly #driver: Driver;
  readonly #input: MutantRunnerInput;
  readonly #costs: Map<number, { fuel: number; ms: number }>;
  readonly #fatal: Set<number>;
  readonly #spoilers: Set<number>;
  /** The tests that failed under a mutant and have not passed since. */
  readonly #unrecovered = new Set<number>();
  /** The last trial under which one failed. */
  #suspect = -1;
  readonly #passesAlone = new Map<number, boolean>();
  /** Tests that have passed in this worker, so that what they import is at hand and a long wait means something. */
  readonly #warm = new Set<number>();
  #sharing: Sharing;
  #sequence: number[] | undefined;
  #suite: Suite | undefined;
  #isUnused = false;
  #hasLoaded = false;
  /** The file failed to load under a mutant, and has not been checked since. */
  #hasFailedToLoad = false;
  /** The one source under trial, if the state that tests leave behind makes no difference to it. */
  readonly #steadySource: string | undefined;
  #keepsOthers: boolean | undefined;

  constructor(driver: Driver, input: MutantRunnerInput) {
    this.#driver = driver;
    this.#input = input;
    this.#sharing = input.sharing;
    this.#costs = new Map(input.passing.map((test) => [test.index, test]));
    this.#fatal = new Set(input.fatal.filter(({ kind }) => kind === 'mutant').map(({ id }) => id));
    this.#spoilers = new Set(input.fatal.filter(({ kind }) => kind === 'spoiler').map(({ id }) => id));
    const [source, ...others] = new Set(input.trials.map((trial) => trial.source));
    if (others.length === 0 && input.unsteady?.includes(source!) === false) this.#steadySource = source;
    driver.forget([input.testFile]);
  }

  /** Tries `tests` against the mutant of the trial at `position`, until one fails. */
  async firstKill(position: number, tests: number[]): Promise<MutantOutcome> {
    if (this.#fatal.has(position)) return { kill: { how: 'timeout' }, missed: [] };
    if (tests.length === 0) return { missed: [] };
    if (!this.#hasLoaded) await this.#firstLoad();
    if (this.#spoilers.has(position) && !tests.some((test) => this.unstable.has(test)))
      return { kill: { how: 'failed' }, missed: [] };
    const trial: ActiveTrial = { ...this.#input.trials[position]!, tests, activity: { kind: 'mutant', id: position } };
    const probe = probes.get(trial.source);
    const outcome = (trial.isStatic ? undefined : await this.#tryWarm(trial)) ?? (await this.#tryFresh(trial));
    if (this.#spoilers.size > 0) await this.checkWorker();
    if (probes.get(trial.source) === probe) return probe ? outcome : { missed: [] };
    // A test imported the source only now, so it ran without the mutant.
    return this.firstKill(position, tests);
  }

  /** A mutant can break a package's state, which no collection renews. Every later one would then seem killed. */
  async checkWorker(): Promise<void> {
    if (this.#hasFailedToLoad) {
      this.#hasFailedToLoad = false;
      this.#suite = undefined;
      await this.#cleanSuite().catch(async (error: unknown) => {
        await this.#blameSuspect();
        throw error;
      });
    }
    const unrecovered = [...this.#costs.keys()].filter(
      (test) => this.#unrecovered.has(test) && !this.unstable.has(test),
    );
    if (unrecovered.length === 0) return;
    const tests = this.#sharing === 'order' ? await this.#stableSequence() : unrecovered;
    this.#suite = undefined;
    if ((await this.#run(await this.#cleanSuite(), tests)).failed) await this.#blameSuspect();
  }

  /** The engine starts the job again in a new worker. The suspect is certain only if each trial was checked. */
  async #blameSuspect(): Promise<void> {
    if (this.#suspect === -1 || this.#spoilers.has(this.#suspect)) return;
    heartbeat('spoiler', this.#spoilers.size > 0 ? this.#suspect : -1, 0);
    process.disconnect();
    await new Promise(() => {});
  }

  /** A spoiler is believed only once the tests have passed twice in a worker that no mutant has run in. */
  async #firstLoad(): Promise<void> {
    for (let left = this.#spoilers.size > 0 ? 2 : 0; left > 0; left--) {
      this.#sequence = undefined;
      await this.#stableSequence();
      this.#suite = undefined;
    }
    await this.#cleanSuite();
  }

  /** Gives nothing when only a fresh collection can tell. */
  async #tryWarm(trial: ActiveTrial): Promise<MutantOutcome | undefined> {
    const isShared = this.#sharing !== 'nothing';
    const independent = trial.tests.filter((test) => this.#passesAlone.get(test) !== false);
    const tests = isShared ? independent.slice(0, QUICK_TESTS) : independent;
    if (tests.length === 0 || this.#input.isSingleUse || (isShared && this.#areSlow(tests))) return undefined;
    const suite = await this.#cleanSuite();
    const wasUnused = this.#isUnused;
    const { failed, missed } = await this.#run(suite, tests, trial);
    if (!failed) {
      const isSettled = !isShared || (wasUnused && this.#sharing === 'state' && tests.length === 1);
      return isSettled && tests.length === trial.tests.length ? { missed } : undefined;
    }
    if (this.#isPremature(failed)) return undefined;
    const isGuilty =
      (wasUnused && this.#passesAlone.get(failed.index)) ||
      (this.#isReusable(suite)
        ? await this.#stillPasses(suite, failed.index)
        : wasUnused && (await this.#isIndependent(failed.index)));
    return isGuilty ? { kill: killBy(failed), missed } : undefined;
  }

  async #tryFresh(trial: ActiveTrial): Promise<MutantOutcome> {
    const isOrdered = this.#sharing === 'order';
    const usual = this.#sharing === 'state' && !trial.isStatic ? trial.tests.toSorted((a, b) => a - b) : trial.tests;
    const tests = isOrdered ? await this.#stableSequence() : usual;
    if (trial.tests.every((test) => this.unstable.has(test))) return { missed: [] };

    const stale = trial.isStatic && (await this.#canRenewAlone()) ? [trial.source] : 'all';
    this.#suite = undefined;
    const { testFile, loadFuel, testCount } = this.#input;
    const suite = await switched(trial, () =>
      Suite.collect(this.#driver, testFile, trial.activity, fuelLimitFor(loadFuel), stale),
    );
    if (suite.loadFailure) {
      this.#suspect = trial.activity.id;
      this.#hasFailedToLoad = true;
      return { kill: { how: 'load' }, missed: [] };
    }
    if (suite.tests.length !== testCount) return this.#tryReshaped(suite, trial);

    const { failed, missed } = await this.#run(suite, tests, trial);
    if (!failed) return { missed };
    const isPremature = this.#isPremature(failed);
    if (!isOrdered && !(await this.#isIndependent(failed.index))) this.#sharing = 'order';
    else if (isOrdered || !isPremature) return { kill: killBy(failed), missed };
    this.#warm.add(failed.index);
    return this.#tryFresh(trial);
  }

  /** The mutant changed which tests there are, so the known ones cannot be picked out. */
  async #tryReshaped(suite: Suite, trial: ActiveTrial): Promise<MutantOutcome> {
    if (suite.tests.length === 0) return { kill: { how: 'load' }, missed: [] };
    const clean = await this.#cleanSuite();
    const leftOut = new Set(clean.runnable.filter((test) => !this.#costs.has(test)).map((test) => nameOf(clean, test)));
    this.#suite = undefined;
    const again = await switched(trial, () => Suite.collect(this.#driver, this.#input.testFile, trial.activity));
    const tests = again.runnable.filter((test) => !leftOut.has(nameOf(again, test)));
    const { failed } = await this.#run(again, tests, trial, true);
    return failed ? { kill: { how: killBy(failed).how }, missed: [] } : { missed: trial.tests };
  }

  /** On a used collection, shared state makes each verdict cost two or three runs. */
  #areSlow(tests: number[]): boolean {
    const isHandWritten = this.#input.unsteady === undefined;
    return isHandWritten && tests.every((test) => this.#costs.get(test)!.ms > SLOW_TEST_MS);
  }

  #isPremature({ index, isAbandoned }: TestRun): boolean {
    return isAbandoned && !this.#warm.has(index);
  }

  #isReusable(suite: Suite): boolean {
    return !suite.isSpoilt && (runtime.dirty.size === 0 || this.#steadySource !== undefined);
  }

  /** Whether the tests still pass when only the source and its importers are loaded again, which in a large package is far quicker. */
  async #canRenewAlone(): Promise<boolean> {
    if (this.#keepsOthers !== undefined) return this.#keepsOthers;
    const { testFile, trials } = this.#input;
    const isWorthTrying =
      trials.filter(({ isStatic }) => isStatic).length >= MIN_STATIC_TRIALS && loadedSources().length > 1;
    if (!isWorthTrying || this.#steadySource === undefined || !this.#driver.mayKeepSources)
      return (this.#keepsOthers = false);
    this.#suite = undefined;
    await this.#cleanSuite();
    const again = await Suite.collect(this.#driver, testFile, undefined, undefined, [this.#steadySource]);
    return (this.#keepsOthers = !again.loadFailure && !(await this.#run(again, [...this.#costs.keys()])).failed);
  }

  /** Twice where state is shared, since a run can undo what the one before it did. */
  async #stillPasses(suite: Suite, test: number): Promise<boolean> {
    for (let left = this.#sharing === 'nothing' ? 1 : 2; left > 0; left--)
      if ((await this.#run(suite, [test])).failed) return false;
    return true;
  }

  async #isIndependent(test: number): Promise<boolean> {
    if (!this.#passesAlone.has(test)) {
      if (!this.#isUnused) this.#suite = undefined;
      const { failed } = await this.#run(await this.#cleanSuite(), [test]);
      if (failed) this.#suite = undefined;
      this.#passesAlone.set(test, !failed);
    }
    return this.#passesAlone.get(test)!;
  }

  /** The tests that pass together in file order. One that passed only after a failing test, or by luck, drops out. */
  async #stableSequence(): Promise<number[]> {
    while (!this.#sequence) {
      const tests = [...this.#costs.keys()].filter((test) => !this.unstable.has(test));
      this.#suite = undefined;
      const { failed } = await this.#run(await this.#cleanSuite(), tests);
      if (failed) await this.#blameSuspect();
      if (failed) this.unstable.add(failed.index);
      else this.#sequence = tests;
    }
    return this.#sequence;
  }

  async #cleanSuite(): Promise<Suite> {
    if (this.#suite && this.#isReusable(this.#suite)) return this.#suite;
    const suite = await Suite.collect(this.#driver, this.#input.testFile);
    if (suite.loadFailure) throw new Error(`It did not load a second time: ${suite.loadFailure.message}`);
    if (suite.tests.length !== this.#input.testCount) throw new Error('It holds other tests each time that it loads.');
    this.#isUnused = this.#hasLoaded = true;
    return (this.#suite = suite);
  }

  async #run(suite: Suite, tests: number[], trial?: ActiveTrial, isReshaped = false): Promise<BatchResult> {
    this.#isUnused = false;
    const missed: number[] = [];
    const limits = (test: number): Limits => this.#limitsOf(isReshaped ? -1 : test, trial !== undefined);
    // One run where state is shared, since each run calls `beforeAll` again.
    let size = this.#sharing === 'nothing' ? 1 : tests.length;
    for (let from = 0; from < tests.length; from += size, size *= BATCH_GROWTH) {
      const batch = tests.slice(from, from + size);
      const runs = await switched(trial, () => suite.run(batch, { bail: true, activity: trial?.activity, limits }));
      if (runs.length === 0) throw new Error('None of its tests ran.');
      for (const { index, failure } of runs) {
        if (failure) continue;
        missed.push(index);
        this.#warm.add(index);
        this.#unrecovered.delete(index);
      }
      const failed = runs.find(({ failure }) => failure);
      if (failed && trial) {
        this.#unrecovered.add(failed.index);
        this.#suspect = trial.activity.id;
      }
      if (failed) return { failed, missed };
    }
    return { missed };
  }

  #limitsOf(test: number, isMutated: boolean): Limits {
    const { fuel, ms } = this.#costs.get(test) ?? { fuel: 1_000_000, ms: 100 };
    return {
      fuel: fuelLimitFor(fuel) + this.#input.loadFuel,
      waitMs: isMutated ? waitLimitFor(ms) : undefined,
      skipsTimers: this.#input.unsteady !== undefined,
      stuckMs: (isMutated ? 3000 : 20_000) + ms * 10,
    };
  }
}

/** Runs `work` under the conditions of the file's baseline. A generated test that needs an allowance never gets this far. */
export function withMutantRunner<T>(
  driver: Driver,
  input: MutantRunnerInput,
  work: (runner: MutantRunner) => Promise<T>,
): Promise<T> {
  const checked = async (): Promise<T> => {
    const runner = new MutantRunner(driver, input);
    const result = await work(runner);
    await runner.checkWorker();
    return result;
  };
  return withAllowances(() => withCommonJs(input.commonJs, checked));
}

async function switched<T>(trial: ActiveTrial | undefined, work: () => Promise<T>): Promise<T> {
  const probe = trial && probes.get(trial.source);
  if (!probe) return work();
  probe.active = trial.mutant;
  try {
    return await work();
  } finally {
    probe.active = -1;
  }
}

function killBy({ index, failure }: TestRun): Kill {
  return { how: failure!.kind === 'timeout' ? 'timeout' : 'failed', test: index };
}

function nameOf(suite: Suite, test: number): string {
  return JSON.stringify(suite.titlesOf(test));
}
