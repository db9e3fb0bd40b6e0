import type { RunnerTask, RunnerTestCase, RunnerTestFile, RunnerTestSuite } from 'vitest';
import { expect, nextTurn, real } from '../../host/worker/vitest.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { Activity } from '../../shared/jobs/protocol.ts';
import { dropRequired } from './commonjs.ts';
import type { Driver } from './driver.ts';
import { takeAttempt } from './guards/attempts.ts';
import { heartbeat } from './heartbeat.ts';
import { runtime } from './probe.ts';
import { takeStrayError } from './stray-errors.ts';

export const LOAD_FUEL = 200_000_000;
export const LOAD_LIMIT_MS = 20_000;
const { cpuUsage } = process;
const TICK_MS = 10;
/** How much longer a test may wait while a timer is pending, which may yet end the wait. */
const TIMER_GRACE_MS = 2000;

export interface TestRun {
  index: number;
  failure?: Failure;
  isSkipped: boolean;
  /** It was given up on while it waited. */
  isAbandoned: boolean;
  assertions: number;
  fuel: number;
  ms: number;
}

export interface Limits {
  fuel: number;
  /** How long a test may wait on a promise. By default Vitest's own timeout applies. */
  waitMs?: number;
  /** The test controls any clock that it reads, so a timer that only a mutant starts need not be waited for. */
  skipsTimers?: boolean;
  stuckMs: number;
}

export interface RunOptions {
  limits(index: number): Limits;
  /** What to blame if the worker dies. By default, the test. */
  activity?: Activity;
  bail?: boolean;
  onStart?(): void;
  onEnd?(run: TestRun): void;
}

/** A collected test file, any of whose tests can be run again and again, in any order. */
export class Suite {
  readonly tests: RunnerTestCase[] = [];
  readonly loadFailure: Failure | undefined;
  /** A test was abandoned while it waited, so this collection must not be used again. */
  isSpoilt = false;
  readonly #driver: Driver;
  readonly #file: RunnerTestFile;
  readonly #runnable = new Set<RunnerTestCase>();

  static async collect(
    driver: Driver,
    path: string,
    activity: Activity = { kind: 'load', id: 0 },
    fuel = LOAD_FUEL,
    only?: string,
  ): Promise<Suite> {
    heartbeat(activity.kind, activity.id, LOAD_LIMIT_MS);
    dropRequired();
    takeAttempt();
    takeStrayError();
    Object.assign(runtime, { fuel, isLoading: true });
    const file = await driver.collect(path, only);
    runtime.isLoading = false;
    return new Suite(driver, file);
  }

  private constructor(driver: Driver, file: RunnerTestFile) {
    this.#driver = driver;
    this.#file = file;
    this.loadFailure = failureOf(file.result?.errors?.[0]);
    const gather = (task: RunnerTask, isEnabled: boolean): void => {
      isEnabled &&= task.mode === 'run' || task.mode === 'queued';
      Object.assign(task, { concurrent: false, shuffle: false, repeats: 0 });
      if (task.type === 'suite') return task.tasks.forEach((child) => gather(child, isEnabled));
      this.tests.push(task);
      if (isEnabled) this.#runnable.add(task);
    };
    gather(file, true);
  }

  /** The indices of the tests that are not skipped. */
  get runnable(): number[] {
    return this.tests.flatMap((test, index) => (this.#runnable.has(test) ? [index] : []));
  }

  titlesOf(index: number): string[] {
    const titles = [];
    for (let task: RunnerTask | undefined = this.tests[index]; task; task = task.suite) titles.unshift(task.name);
    return titles;
  }

  async run(indices: number[], options: RunOptions): Promise<TestRun[]> {
    if (indices.length === 0) return [];
    const positions = new Map(indices.map((index) => [this.tests[index]!, index]));
    const suites = this.#arrange([...positions.keys()]);
    const runs: TestRun[] = [];
    let hasFailed = false;
    let limits = options.limits(indices[0]!);
    let started = 0;
    let thrown: unknown;
    let current: number | undefined;
    // Vitest has no hook for a test that skips itself while it runs.
    const noteSkipped = (): void =>
      void (current !== undefined && runs.push({ ...blankRun(current), isSkipped: true }));
    const begin = (index: number): void => {
      limits = options.limits(index);
      runtime.fuel = limits.fuel;
      heartbeat(options.activity?.kind ?? 'test', options.activity?.id ?? index, limits.stuckMs);
    };

    begin(indices[0]!);
    await this.#driver.run({
      before: (test) => {
        if (hasFailed && options.bail) return void (test.mode = 'skip');
        noteSkipped();
        options.onStart?.();
        begin((current = positions.get(test)!));
        thrown = undefined;
        started = real.now();
        if (options.bail) test.retry = 0;
      },
      run: async (test, body) => {
        try {
          await this.#withDeadline(() => byProcessorTime(test, body), limits);
        } catch (error) {
          // Vitest would format a diff that nobody reads, which costs more than most tests.
          if (!options.bail || test.fails || (test.result as { pending?: boolean }).pending) throw error;
          thrown = error ?? 'failed';
        }
      },
      after: (test) => {
        const isSkipped = test.result?.state === 'skip';
        const failure = failureOf(thrown ?? (test.result?.state === 'fail' ? test.result.errors?.[0] : undefined));
        const run = {
          index: positions.get(test)!,
          failure,
          isSkipped,
          isAbandoned: this.isSpoilt,
          assertions: options.bail ? 0 : assertionsOf(test),
          fuel: limits.fuel - runtime.fuel,
          ms: real.now() - started,
        };
        current = undefined;
        hasFailed ||= failure !== undefined;
        runs.push(run);
        options.onEnd?.(run);
        runtime.fuel = limits.fuel;
      },
    });
    noteSkipped();
    await nextTurn();
    return this.#withOuterFailures(runs, positions, suites);
  }

  /** A failed `beforeAll` or `afterAll`, or an error that surfaces late, fails no test by itself. */
  #withOuterFailures(runs: TestRun[], positions: Map<RunnerTestCase, number>, suites: Set<RunnerTestSuite>): TestRun[] {
    const late = failureOf(undefined);
    if (late && runs.length > 0) runs.at(-1)!.failure ??= late;
    for (const suite of suites) {
      const [error] = suite.result?.errors ?? [];
      if (!error) continue;
      for (const [test, index] of positions) {
        if (!ancestorsOf(test).includes(suite)) continue;
        const run = runs.find((known) => known.index === index) ?? runs[runs.push(blankRun(index)) - 1]!;
        run.failure ??= late ?? { kind: 'error', message: messageOf(error) };
      }
    }
    return runs;
  }

  /** Leaves only `tests` in the tree, in that order, as if they had never run. */
  #arrange(tests: RunnerTestCase[]): Set<RunnerTestSuite> {
    const suites = new Set<RunnerTestSuite>();
    for (const test of tests) {
      let child: RunnerTask = Object.assign(test, { mode: 'run', result: undefined });
      for (const suite of ancestorsOf(test)) {
        const isKnown = suites.has(suite);
        if (!isKnown) suites.add(Object.assign(suite, { mode: 'run', result: undefined, tasks: [] }));
        suite.tasks.push(child);
        if (isKnown) break;
        child = suite;
      }
    }
    return suites.add(this.#file);
  }

  /** Counts timer ticks, not the clock, so that a busy machine does not make a test look hung. */
  async #withDeadline(body: () => unknown, { waitMs, skipsTimers }: Limits): Promise<void> {
    if (waitMs === undefined) return void (await body());
    let ticks = waitMs / TICK_MS;
    let grace = TIMER_GRACE_MS / TICK_MS;
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise<never>((_, reject) => {
      timer = real
        .setInterval(() => {
          if (--ticks > 0) return;
          const skipped = skipsTimers && grace > 0 ? this.#driver.timers.skipAhead(grace * TICK_MS) : undefined;
          if (skipped !== undefined) return void (grace -= 1 + skipped / TICK_MS);
          if (--grace > 0 && process.getActiveResourcesInfo().includes('Timeout')) return;
          this.isSpoilt = true;
          reject(new Error('Test timed out'));
        }, TICK_MS)
        .unref();
    });
    await Promise.race([body(), deadline]).finally(() => real.clearInterval(timer));
  }
}

/** Vitest fails a test that finished, but late by the clock. On a busy machine that says nothing about the code. */
async function byProcessorTime({ timeout }: RunnerTestCase, body: () => unknown): Promise<void> {
  let hasWaited = false;
  real.setImmediate(() => (hasWaited = true));
  const before = cpuUsage();
  try {
    await body();
  } catch (error) {
    const { user, system } = cpuUsage(before);
    if (hasWaited || (user + system) / 1000 >= timeout || !messageOf(error).startsWith('Test timed out in'))
      throw error;
  }
}

function blankRun(index: number): TestRun {
  return { index, isSkipped: false, isAbandoned: false, assertions: 0, fuel: 0, ms: 0 };
}

/** A test may use the global `expect`, the one of its context, or both. */
function assertionsOf({ context }: RunnerTestCase): number {
  const own = (context as { _local?: boolean })._local ? context.expect.getState().assertionCalls : 0;
  return own + expect.getState().assertionCalls;
}

function ancestorsOf(test: RunnerTestCase): RunnerTestSuite[] {
  const ancestors = [];
  for (let suite = test.suite; suite && suite !== test.file; suite = suite.suite) ancestors.push(suite);
  return [...ancestors, test.file];
}

/** What went wrong since the last look: `error` if given, or something that the code may have swallowed. */
export function failureOf(error: unknown): Failure | undefined {
  const [attempt, stray] = [takeAttempt(), takeStrayError()];
  if (attempt) return { kind: 'effect', message: `it attempted ${attempt}` };
  if (runtime.fuel < 0) return { kind: 'timeout', message: 'it ran on without end' };
  if (error === undefined) return stray === undefined ? undefined : { kind: 'error', message: `uncaught: ${stray}` };
  const message = messageOf(error);
  return { kind: /^(Test|Hook) timed out/.test(message) ? 'timeout' : 'error', message };
}
