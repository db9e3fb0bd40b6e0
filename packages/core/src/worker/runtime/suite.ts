import type { CollectedFile, CollectedTest, SuiteError } from '../../host/worker/host.ts';
import { nextTurn, real } from '../../host/worker/vitest.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { Activity } from '../../shared/jobs/protocol.ts';
import { newFiles } from './allowances.ts';
import { dropRequired, restoreLoaders } from './commonjs.ts';
import type { Driver } from './driver.ts';
import { takeAttempt } from './guards/attempts.ts';
import { heartbeat } from './heartbeat.ts';
import type { StaleSources } from './modules.ts';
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
  readonly tests: CollectedTest[];
  readonly loadFailure: Failure | undefined;
  /** A test was abandoned while it waited, so this collection must not be used again. */
  isSpoilt = false;
  readonly #driver: Driver;
  readonly #file: CollectedFile;

  static async collect(
    driver: Driver,
    path: string,
    activity: Activity = { kind: 'load', id: 0 },
    fuel = LOAD_FUEL,
    stale?: StaleSources,
  ): Promise<Suite> {
    heartbeat(activity.kind, activity.id, LOAD_LIMIT_MS);
    restoreLoaders();
    dropRequired();
    newFiles.clear();
    takeAttempt();
    takeStrayError();
    Object.assign(runtime, { fuel, isLoading: true });
    const file = await driver.collect(path, stale);
    runtime.isLoading = false;
    return new Suite(driver, file);
  }

  private constructor(driver: Driver, file: CollectedFile) {
    this.#driver = driver;
    this.#file = file;
    this.tests = file.tests;
    this.loadFailure = failureOf(file.loadError);
  }

  /** The indices of the tests that are not skipped. */
  get runnable(): number[] {
    return this.tests.flatMap(({ index, isRunnable }) => (isRunnable ? [index] : []));
  }

  titlesOf(index: number): string[] {
    return this.tests[index]?.titles ?? [];
  }

  async run(indices: number[], options: RunOptions): Promise<TestRun[]> {
    if (indices.length === 0) return [];
    const tests = indices.map((index) => this.tests[index]!);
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
    const suiteErrors = await this.#file.run(tests, {
      before: (test) => {
        if (hasFailed && options.bail) return test.skip();
        noteSkipped();
        options.onStart?.();
        begin((current = test.index));
        thrown = undefined;
        started = real.now();
        if (options.bail) test.dropRetries();
      },
      run: async (test, body) => {
        try {
          await this.#withDeadline(() => byProcessorTime(test, body), limits);
        } catch (error) {
          // Vitest would format a diff that nobody reads, which costs more than most tests.
          if (!options.bail || test.expectsThrow) throw error;
          thrown = error ?? 'failed';
        }
      },
      after: (test) => {
        const { isSkipped, error } = test.result;
        const failure = failureOf(thrown ?? error);
        const run = {
          index: test.index,
          failure,
          isSkipped,
          isAbandoned: this.isSpoilt,
          assertions: options.bail ? 0 : test.countAssertions(),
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
    return this.#withOuterFailures(runs, suiteErrors);
  }

  /** A failed `beforeAll` or `afterAll`, or an error that surfaces late, fails no test by itself. */
  #withOuterFailures(runs: TestRun[], suiteErrors: SuiteError[]): TestRun[] {
    const late = failureOf(undefined);
    if (late && runs.length > 0) runs.at(-1)!.failure ??= late;
    for (const { error, tests } of suiteErrors) {
      for (const { index } of tests) {
        const run = runs.find((known) => known.index === index) ?? runs[runs.push(blankRun(index)) - 1]!;
        run.failure ??= late ?? { kind: 'error', message: messageOf(error) };
      }
    }
    return runs;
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
async function byProcessorTime({ timeoutMs }: CollectedTest, body: () => unknown): Promise<void> {
  let hasWaited = false;
  real.setImmediate(() => (hasWaited = true));
  const before = cpuUsage();
  try {
    await body();
  } catch (error) {
    const { user, system } = cpuUsage(before);
    if (hasWaited || (user + system) / 1000 >= timeoutMs || !messageOf(error).startsWith('Test timed out in'))
      throw error;
  }
}

function blankRun(index: number): TestRun {
  return { index, isSkipped: false, isAbandoned: false, assertions: 0, fuel: 0, ms: 0 };
}

/** What went wrong since the last look: `error` if given, or something that the code may have swallowed. */
export function failureOf(error: unknown): Failure | undefined {
  const [attempt, stray, fileUse] = [takeAttempt(), takeStrayError(), newFiles.takeUse()];
  if (attempt) return { kind: 'effect', message: `it attempted ${attempt}` };
  if (runtime.fuel < 0) return { kind: 'timeout', message: 'it ran on without end' };
  if (error === undefined) return stray === undefined ? undefined : { kind: 'error', message: `uncaught: ${stray}` };
  const message = messageOf(error);
  if (message.includes('loading addons is disabled'))
    return { kind: 'effect', message: 'it attempted loading a native addon, which the "allowAddons" setting permits' };
  // New files are not all that real ones are: no listing of an existing folder shows them, and they cannot be imported.
  if (fileUse) return { kind: 'effect', message: `it attempted ${fileUse}, and then: ${message}` };
  return { kind: /^(Test|Hook) timed out/.test(message) ? 'timeout' : 'error', message };
}
