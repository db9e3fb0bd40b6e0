import type { RunnerTestCase, RunnerTestFile, RunnerTestSuite } from 'vitest';
import { compileModulesOnce } from './compile-once.ts';
import { supplyInputs } from './evaluator.ts';
import type { CollectedFile, Host, HostListener, ModuleState, TestHooks } from './host.ts';
import { keepExportsLive } from './live-exports.ts';
import { repeatPackageHooks, type ModuleEvaluator } from './package-hooks.ts';
import { setup } from './setup.ts';
import { workerState } from './state.ts';
import { TaskTree } from './task-tree.ts';
import { TestRunner, vi } from './vitest.ts';
import { holdMocksWeakly } from './weak-mocks.ts';

/** Calls that only inform Vitest's reporters, which nobody reads here. */
const REPORTS = /^(on(Queued|Collected|TaskUpdate|AfterSuiteRun|UserConsoleLog|TestModuleDependencies)|snapshotSaved)$/;

/** The default export for a worker's entry, which Vitest loads as its custom runner. */
export function hostEntry(start: (host: Host) => HostListener): unknown {
  compileModulesOnce();
  holdMocksWeakly(vi.fn);
  return class extends ServingRunner {
    protected readonly listener = start(this);
  };
}

/**
 * Turns Vitest's own worker loop into a service. Vitest walks two arrays, the files to collect and the files to run;
 * this runner pauses inside both loops and appends to them on demand. So every collection and every run is Vitest's
 * real one, with set-up files, mocks, fixtures and snapshots, and none costs a process.
 */
abstract class ServingRunner extends TestRunner implements Host {
  protected abstract readonly listener: HostListener;
  blankFile!: string;
  #hooks!: TestHooks;
  #toRun: RunnerTestFile[] = [];
  #resume: () => void = () => {};
  #paused: (() => void) | undefined;
  #dropFixtures: () => unknown = () => {};
  #kept: ModuleState | undefined;
  #file!: RunnerTestFile;
  #tree!: TaskTree;
  #isReady = false;
  #dropPackageHooks!: () => void;
  readonly #resolved = new Map<string, Promise<unknown>>();

  get setupFiles(): string[] {
    return this.config.setupFiles;
  }

  get #moduleRunner(): { evaluator: ModuleEvaluator; import: Host['importModule'] } {
    return Reflect.get(this, 'moduleRunner');
  }

  async collect(path: string, kept?: ModuleState): Promise<CollectedFile> {
    this.#kept = kept;
    workerState().ctx.files.push({ filepath: path });
    await this.#proceed();
    return (this.#tree = new TaskTree(this.#file, (hooks) => {
      this.#hooks = hooks;
      this.#toRun.push(this.#file);
      return this.#proceed();
    }));
  }

  async dropFixtures(): Promise<void> {
    await Promise.resolve(this.#dropFixtures()).catch(() => {});
  }

  importModule(path: string): Promise<Record<string, unknown>> {
    // Not `importFile`, which from Vitest 5 evaluates the module again.
    return this.#moduleRunner.import(path);
  }

  forget(paths: string[]): void {
    const { evaluatedModules } = workerState();
    for (const path of paths) {
      for (const module of evaluatedModules.fileToModulesMap.get(path) ?? []) evaluatedModules.invalidateModule(module);
    }
    if (paths.length > 0) this.#resolved.clear();
  }

  /** By now Vitest has reset every module. */
  onBeforeCollect(): void {
    this.#kept?.restore();
    if (this.#isReady) return this.#dropPackageHooks();
    const { evaluator } = this.#moduleRunner;
    if (setup.hasLiveExports) keepExportsLive(evaluator);
    this.#dropPackageHooks = repeatPackageHooks(evaluator);
    supplyInputs(evaluator, this.listener.moduleInputs);
    this.#keepCallsLocal();
    this.listener.onEnvironment();
  }

  /** Vitest would keep the fixtures of every collection until the worker ends, and walk them all for each test. */
  override onCleanupWorkerContext(listener: () => unknown): void {
    this.#dropFixtures = listener;
  }

  async onBeforeRunFiles(files: RunnerTestFile[]): Promise<void> {
    this.#toRun = files;
    this.#file = files.pop()!;
    if (this.#isReady) return this.#pause();
    this.#isReady = true;
    const paused = this.#pause();
    this.blankFile = this.#file.filepath;
    const hasSetupFailed = Boolean(this.#file.result?.errors);
    // It may give orders, which Vitest's loop takes only once it is paused.
    queueMicrotask(() => this.listener.onReady(hasSetupFailed));
    return paused;
  }

  override async onAfterRunSuite(suite: RunnerTestSuite): Promise<void> {
    if (suite === this.#file) await this.#pause();
  }

  override async onBeforeRunTask(task: RunnerTestCase): Promise<void> {
    this.#hooks.before(this.#tree.testOf(task));
    return super.onBeforeRunTask(task);
  }

  runTask(task: RunnerTestCase): Promise<void> {
    return this.#hooks.run(this.#tree.testOf(task), TestRunner.getTestFn(task));
  }

  override onAfterRunTask(task: RunnerTestCase): void {
    this.#hooks.after(this.#tree.testOf(task));
    super.onAfterRunTask(task);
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
