import type { RunnerTestCase, RunnerTestFile, RunnerTestSuite } from 'vitest';
import { TestRunner, vi, workerState } from '../../host/worker/vitest.ts';
import { allModules, dependentsOf, loadedSources, setAside } from './modules.ts';
import { runtime } from './probe.ts';
import { Timers } from './timers.ts';

export interface TestHooks {
  before(test: RunnerTestCase): void;
  /** Stands around the test's body. */
  run(test: RunnerTestCase, body: () => unknown): Promise<void>;
  after(test: RunnerTestCase): void;
}

/** Calls that only inform Vitest's reporters, which nobody reads here. */
const REPORTS = /^(on(Queued|Collected|TaskUpdate|AfterSuiteRun|UserConsoleLog|TestModuleDependencies)|snapshotSaved)$/;

/**
 * Turns Vitest's own worker loop into a service. Vitest walks two arrays, the files to collect and the files to run;
 * this runner pauses inside both loops and appends to them on demand. So every collection and every run is Vitest's
 * real one, with set-up files, mocks, fixtures and snapshots, and none costs a process.
 */
export abstract class Driver extends TestRunner {
  #hooks: TestHooks | undefined;
  #toRun: RunnerTestFile[] = [];
  #resume: () => void = () => {};
  #paused: (() => void) | undefined;
  #dropFixtures: () => unknown = () => {};
  #restoreKept: (() => void) | undefined;
  #file!: RunnerTestFile;
  #blankFile!: string;
  #environment!: NodeJS.ProcessEnv;
  readonly timers = new Timers();
  readonly #resolved = new Map<string, Promise<unknown>>();

  /** Called once, when the worker has set itself up and waits for its first order. */
  protected abstract onReady(): void;

  /** Called when every module is about to be loaded anew. */
  protected abstract onFreshStart(): void;

  onBeforeCollect(): void {
    this.#restoreKept?.();
    if (this.#environment) return;
    this.#environment = { ...process.env };
    this.#keepCallsLocal();
    this.timers.watch();
  }

  /** Vitest would keep the fixtures of every collection until the worker ends, and walk them all for each test. */
  override onCleanupWorkerContext(listener: () => unknown): void {
    this.#dropFixtures = listener;
  }

  async onBeforeRunFiles(files: RunnerTestFile[]): Promise<void> {
    this.#toRun = files;
    this.#file = files.pop()!;
    if (this.#paused) return this.#pause();
    this.#blankFile = this.#file.filepath;
    const paused = this.#pause();
    this.onReady();
    return paused;
  }

  override async onAfterRunSuite(suite: RunnerTestSuite): Promise<void> {
    if (suite === this.#file) await this.#pause();
  }

  override async onBeforeRunTask(test: RunnerTestCase): Promise<void> {
    this.#hooks!.before(test);
    return super.onBeforeRunTask(test);
  }

  runTask(test: RunnerTestCase): Promise<void> {
    return this.#hooks!.run(test, TestRunner.getTestFn(test));
  }

  override onAfterRunTask(test: RunnerTestCase): void {
    this.#hooks!.after(test);
    super.onAfterRunTask(test);
  }

  /** Sources can outlive a collection only if no set-up file or mock has had a hand in them. */
  get mayKeepSources(): boolean {
    return (
      this.config.setupFiles.length === 0 && !allModules().some(({ id, promise }) => promise && id.startsWith('mock:'))
    );
  }

  /**
   * Collects a test file afresh: new module state, set-up files run again. With no path, only the set-up files. With
   * `only`, the sources that do not import that one stay as they are.
   */
  async collect(path: string = this.#blankFile, only?: string): Promise<RunnerTestFile> {
    await Promise.resolve(this.#dropFixtures()).catch(() => {});
    this.tidy();
    const renewed = only === undefined ? undefined : dependentsOf([only]);
    this.#restoreKept = renewed && setAside(loadedSources().filter((module) => !renewed.has(module)));
    if (!renewed) {
      this.onFreshStart();
      // A package's objects outlive a collection, and what an earlier job noted of them must not sway this one.
      runtime.shared = new WeakMap();
    }
    runtime.dirty.clear();
    workerState().ctx.files.push({ filepath: path });
    await this.#proceed();
    return this.#file;
  }

  /** Runs what the collected file now holds. */
  run(hooks: TestHooks): Promise<void> {
    this.#hooks = hooks;
    this.#toRun.push(this.#file);
    return this.#proceed();
  }

  importModule(path: string): Promise<Record<string, unknown>> {
    return this.importFile(path, 'collect') as Promise<Record<string, unknown>>;
  }

  /** Makes the next import of these files fetch their text again. */
  forget(paths: string[]): void {
    const { evaluatedModules } = workerState();
    for (const path of paths) {
      for (const module of evaluatedModules.fileToModulesMap.get(path) ?? []) evaluatedModules.invalidateModule(module);
    }
    if (paths.length > 0) this.#resolved.clear();
  }

  /** Undoes what tests leave behind in the process. */
  tidy(): void {
    vi.useRealTimers();
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    vi.unstubAllGlobals();
    this.timers.clear();
    for (const name of Object.keys(process.env)) if (!(name in this.#environment)) delete process.env[name];
    for (const [name, value] of Object.entries(this.#environment))
      if (process.env[name] !== value) process.env[name] = value;
    (globalThis as { document?: { body?: { replaceChildren(): void } } }).document?.body?.replaceChildren();
  }

  /** Runs `work` with the process in another time zone. */
  async inZone<T>(zone: string, work: () => Promise<T>): Promise<T> {
    const home = this.#environment.TZ;
    process.env.TZ = this.#environment.TZ = zone;
    try {
      return await work();
    } finally {
      process.env.TZ = this.#environment.TZ = home;
    }
  }

  #proceed(): Promise<void> {
    return new Promise((resolve) => {
      this.#paused = resolve;
      this.#resume();
    });
  }

  #pause(): Promise<void> {
    return new Promise((resolve) => {
      this.#resume = resolve;
      this.#paused?.();
    });
  }

  /** The engine may be busy type-checking, so nothing on the path of a mutant waits for it. */
  #keepCallsLocal(): void {
    const state = workerState();
    const remote = state.rpc;
    const resolved = this.#resolved;
    state.rpc = new Proxy(remote, {
      get(_, name: string) {
        if (REPORTS.test(name)) return () => Promise.resolve();
        if (name !== 'resolve' && name !== 'resolveSnapshotPath') return remote[name];
        return (...args: unknown[]) => {
          const key = JSON.stringify([name, args]);
          if (!resolved.has(key)) resolved.set(key, remote[name]!(...args));
          return resolved.get(key);
        };
      },
    });
  }
}
