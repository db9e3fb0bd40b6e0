import type { Activity } from '../protocol.ts';
import type { Driver } from './driver.ts';
import { probes, runtime } from './probe.ts';
import { Suite, type Limits, type TestRun } from './suite.ts';

/** A mutant that needs this many times the fuel of the original counts as never ending. */
export const FUEL_FACTOR = 50;
export const FUEL_MARGIN = 20_000;

export interface MutantTrial {
  mutant: number;
  /** The passing tests that could notice it, likeliest first. */
  tests: number[];
  /** It acts while modules load. */
  isStatic: boolean;
}

export interface Kill {
  mutant: number;
  how: 'failed' | 'timeout' | 'load';
  /** Absent when the mutant took down the file or the worker. */
  test?: number;
}

export interface MutantRunnerInput {
  testFile: string;
  source: string;
  loadFuel: number;
  /** The passing tests in file order, with what they cost unmutated. */
  passing: { index: number; fuel: number; ms: number }[];
  fatal: Activity[];
}

/** Runs a test file's tests against the mutants of one source file, collecting it again only when it must. */
export class MutantRunner {
  readonly #driver: Driver;
  readonly #input: MutantRunnerInput;
  readonly #costs: Map<number, { fuel: number; ms: number }>;
  readonly #fatal: Set<number>;
  readonly #passesAlone = new Set<number>();
  #suite: Suite | undefined;
  #isUnused = false;
  /** Its tests build on each other, so each mutant needs the whole file from the start. */
  #isSequential = false;
  #testCount = 0;

  constructor(driver: Driver, input: MutantRunnerInput) {
    this.#driver = driver;
    this.#input = input;
    this.#costs = new Map(input.passing.map((test) => [test.index, test]));
    this.#fatal = new Set(input.fatal.filter(({ kind }) => kind === 'mutant').map(({ id }) => id));
    driver.forget([input.testFile]);
  }

  async firstKill(trial: MutantTrial): Promise<Kill | undefined> {
    const { mutant, tests } = trial;
    if (this.#fatal.has(mutant)) return { mutant, how: 'timeout' };
    if (tests.length === 0) return undefined;
    if (this.#testCount === 0) await this.#cleanSuite();
    const needsOwnCollection = trial.isStatic || this.#isSequential;
    const suite = needsOwnCollection ? await this.#collectWith(mutant) : await this.#cleanSuite();
    if (suite.loadFailure) return { mutant, how: 'load' };

    const wasUnused = needsOwnCollection || this.#isUnused;
    const isReshaped = suite.tests.length !== this.#testCount;
    const order = isReshaped ? suite.runnable : this.#isSequential ? this.#sequenceUpTo(tests) : tests;
    const failed = await this.#run(suite, order, mutant);
    if (!failed) return undefined;
    const kill: Kill = {
      mutant,
      how: failed.failure!.kind === 'timeout' ? 'timeout' : 'failed',
      test: isReshaped ? undefined : failed.index,
    };
    if (isReshaped || this.#isSequential || (wasUnused && this.#passesAlone.has(failed.index))) return kill;

    // The failure may come from state that an earlier run left behind, so the test must pass without the mutant.
    if (await this.#passes(failed.index)) return kill;
    this.#suite = undefined;
    if (!(await this.#passes(failed.index))) this.#isSequential = true;
    this.#suite = undefined;
    return this.firstKill(trial);
  }

  async #passes(test: number): Promise<boolean> {
    const suite = await this.#cleanSuite();
    const wasUnused = this.#isUnused;
    const passes = !(await this.#run(suite, [test], -1));
    if (passes && wasUnused) this.#passesAlone.add(test);
    return passes;
  }

  #sequenceUpTo(tests: number[]): number[] {
    const last = Math.max(...tests);
    return this.#input.passing.map(({ index }) => index).filter((index) => index <= last);
  }

  async #cleanSuite(): Promise<Suite> {
    if (this.#suite && !this.#suite.isSpoilt && runtime.dirty.size === 0) return this.#suite;
    const suite = await Suite.collect(this.#driver, this.#input.testFile);
    if (suite.loadFailure) throw new Error(`${this.#input.testFile} stopped loading: ${suite.loadFailure.message}`);
    if (!probes.has(this.#input.source)) throw new Error(`${this.#input.testFile} did not load ${this.#input.source}.`);
    this.#testCount = suite.tests.length;
    this.#isUnused = true;
    return (this.#suite = suite);
  }

  async #collectWith(mutant: number): Promise<Suite> {
    this.#suite = undefined;
    const { testFile, loadFuel } = this.#input;
    return this.#switched(mutant, () =>
      Suite.collect(this.#driver, testFile, { kind: 'mutant', id: mutant }, loadFuel * FUEL_FACTOR + FUEL_MARGIN),
    );
  }

  async #run(suite: Suite, tests: number[], mutant: number): Promise<TestRun | undefined> {
    this.#isUnused = false;
    const activity: Activity | undefined = mutant < 0 ? undefined : { kind: 'mutant', id: mutant };
    const runs = await this.#switched(mutant, () =>
      suite.run(tests, { bail: true, activity, limits: (index) => this.#limitsOf(index) }),
    );
    if (runs.length === 0 && tests.length > 0) throw new Error(`No test of ${this.#input.testFile} ran.`);
    return runs.find(({ failure }) => failure);
  }

  #limitsOf(test: number): Limits {
    const { fuel, ms } = this.#costs.get(test) ?? { fuel: 1_000_000, ms: 100 };
    return {
      fuel: fuel * FUEL_FACTOR + FUEL_MARGIN + this.#input.loadFuel,
      waitMs: 100 + ms * 3,
      stuckMs: 3000 + ms * 10,
    };
  }

  async #switched<T>(mutant: number, work: () => Promise<T>): Promise<T> {
    const probe = probes.get(this.#input.source)!;
    probe.active = mutant;
    try {
      return await work();
    } finally {
      probe.active = -1;
    }
  }
}
