import type { RunnerTask, RunnerTestCase, RunnerTestFile, RunnerTestSuite } from 'vitest';
import type { CollectedFile, CollectedTest, SuiteError, TestHooks } from './host.ts';
import { expect } from './vitest.ts';

/** Vitest's tree of suites and tests for one file, which is cut down to the wanted tests before each run. */
export class TaskTree implements CollectedFile {
  readonly tests: Test[] = [];
  readonly loadError: unknown;
  readonly #file: RunnerTestFile;
  readonly #byTask = new Map<RunnerTestCase, Test>();
  readonly #runFile: (hooks: TestHooks) => Promise<void>;

  constructor(file: RunnerTestFile, runFile: (hooks: TestHooks) => Promise<void>) {
    this.#file = file;
    this.#runFile = runFile;
    this.loadError = file.result?.errors?.[0];
    const gather = (task: RunnerTask, isEnabled: boolean): void => {
      isEnabled &&= task.mode === 'run' || task.mode === 'queued';
      Object.assign(task, { concurrent: false, shuffle: false, repeats: 0 });
      if (task.type === 'suite') return task.tasks.forEach((child) => gather(child, isEnabled));
      const test = new Test(task, this.tests.length, isEnabled);
      this.tests.push(test);
      this.#byTask.set(task, test);
    };
    gather(file, true);
  }

  testOf(task: RunnerTestCase): CollectedTest {
    return this.#byTask.get(task)!;
  }

  async run(tests: Test[], hooks: TestHooks): Promise<SuiteError[]> {
    const suites = this.#arrange(tests);
    await this.#runFile(hooks);
    return [...suites].flatMap((suite) => {
      const error = suite.result?.errors?.[0];
      return error ? [{ error, tests: tests.filter(({ task }) => ancestorsOf(task).includes(suite)) }] : [];
    });
  }

  #arrange(tests: Test[]): Set<RunnerTestSuite> {
    const suites = new Set<RunnerTestSuite>();
    for (const { task } of tests) {
      let child: RunnerTask = Object.assign(task, { mode: 'run', result: undefined });
      for (const suite of ancestorsOf(task)) {
        const isKnown = suites.has(suite);
        if (!isKnown) suites.add(Object.assign(suite, { mode: 'run', result: undefined, tasks: [] }));
        suite.tasks.push(child);
        if (isKnown) break;
        child = suite;
      }
    }
    return suites.add(this.#file);
  }
}

class Test implements CollectedTest {
  readonly task: RunnerTestCase;
  readonly index: number;
  readonly isRunnable: boolean;

  constructor(task: RunnerTestCase, index: number, isRunnable: boolean) {
    this.task = task;
    this.index = index;
    this.isRunnable = isRunnable;
  }

  get titles(): string[] {
    const titles = [];
    for (let task: RunnerTask | undefined = this.task; task; task = task.suite) titles.unshift(task.name);
    return titles;
  }

  get timeoutMs(): number {
    return this.task.timeout;
  }

  get expectsThrow(): boolean {
    return Boolean(this.task.fails || (this.task.result as { pending?: boolean }).pending);
  }

  get result(): CollectedTest['result'] {
    const { state, errors } = this.task.result ?? {};
    return { isSkipped: state === 'skip', error: state === 'fail' ? errors?.[0] : undefined };
  }

  /** A test may use the global `expect`, the one of its context, or both. */
  countAssertions(): number {
    const { context } = this.task;
    const own = (context as { _local?: boolean })._local ? context.expect.getState().assertionCalls : 0;
    return own + expect.getState().assertionCalls;
  }

  skip(): void {
    this.task.mode = 'skip';
  }

  dropRetries(): void {
    this.task.retry = 0;
  }
}

function ancestorsOf(test: RunnerTestCase): RunnerTestSuite[] {
  const ancestors = [];
  for (let suite = test.suite; suite && suite !== test.file; suite = suite.suite) ancestors.push(suite);
  return [...ancestors, test.file];
}
