import type { ModuleInputs } from './evaluator.ts';

/** What worker code may ask of the test framework that it runs in. Modules are in `modules.ts`. */
export interface Host {
  readonly setupFiles: string[];
  /** A test file with nothing in it, whose collection only runs the set-up files. */
  readonly blankFile: string;
  /**
   * Runs the set-up files and collects a test file. Every module is evaluated anew, but for those in `kept`.
   */
  collect(path: string, kept?: ModuleState): Promise<CollectedFile>;
  /** Runs the clean-ups of the last collection's file and worker fixtures. */
  dropFixtures(): Promise<void>;
  importModule(path: string): Promise<Record<string, unknown>>;
  /** Makes the next import of these files fetch their text again. */
  forget(paths: string[]): void;
}

/** What a worker does while the host starts. */
export interface HostListener {
  moduleInputs: ModuleInputs;
  /** The environment is set up, and the set-up files have not yet run. */
  onEnvironment(): void;
  /** The set-up files have run, and the host takes orders. */
  onReady(hasSetupFailed: boolean): void;
}

/** Some modules as they once were. */
export interface ModuleState {
  restore(): void;
}

export interface CollectedFile {
  readonly loadError: unknown;
  readonly tests: CollectedTest[];
  /** Runs these tests in this order, as if they had never run. Gives the errors of `beforeAll` and `afterAll` hooks. */
  run(tests: CollectedTest[], hooks: TestHooks): Promise<SuiteError[]>;
}

export interface CollectedTest {
  readonly index: number;
  readonly titles: string[];
  /** Neither it nor a suite around it is skipped. */
  readonly isRunnable: boolean;
  readonly timeoutMs: number;
  /** It is meant to fail, or has skipped itself, so the host must see what it throws. */
  readonly expectsThrow: boolean;
  /** How its last run ended. */
  readonly result: { isSkipped: boolean; error?: unknown };
  countAssertions(): number;
  /** Leaves it out of the current run. */
  skip(): void;
  dropRetries(): void;
}

export interface TestHooks {
  before(test: CollectedTest): void;
  /** Stands around the test's body. */
  run(test: CollectedTest, body: () => unknown): Promise<void>;
  after(test: CollectedTest): void;
}

export interface SuiteError {
  error: unknown;
  tests: CollectedTest[];
}
