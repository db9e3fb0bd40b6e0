import type { Baseline, BaselineInput, Reach, Sharing } from '../../shared/jobs/baseline.ts';
import type { Failure } from '../../shared/jobs/failure.ts';
import type { InputRead } from '../../shared/outside-inputs.ts';
import { newFiles, withAllowances } from '../runtime/allowances.ts';
import { withCommonJs } from '../runtime/commonjs.ts';
import type { Driver } from '../runtime/driver.ts';
import { strictly } from '../runtime/guards/attempts.ts';
import { hasIdleThread } from '../runtime/idle-threads.ts';
import { countLoaded, takeInputs, watchInputs } from '../runtime/inputs.ts';
import { ReadLog } from '../runtime/outside/observe.ts';
import { watchImportedPackages } from '../runtime/outside/packages.ts';
import { probes, runtime } from '../runtime/probe.ts';
import { LOAD_FUEL, Suite, type Limits, type TestRun } from '../runtime/suite.ts';
import { waitLimitFor } from './mutant-runner.ts';

export const PATIENT: Limits = { fuel: LOAD_FUEL, stuckMs: 20_000 };

/** Runs a test file unmutated, and traces what each test reaches. */
export function baseline(driver: Driver, input: BaselineInput): Promise<Baseline> {
  const run = (): Promise<Baseline> => withCommonJs(input.commonJs, () => trace(driver, input));
  const isHandWritten = input.sharesState !== undefined;
  return isHandWritten ? withAllowances(async () => blamingIdleThreads(await run())) : run();
}

function blamingIdleThreads(traced: Baseline): Baseline {
  if (!hasIdleThread()) return traced;
  const blamed = (failure: Failure | undefined): Failure | undefined =>
    failure && failure.kind !== 'effect'
      ? { kind: 'effect', message: `it attempted worker_threads.Worker, and then: ${failure.message}` }
      : failure;
  const tests = traced.tests.map((test) => ({ ...test, failure: blamed(test.failure) }));
  return { ...traced, loadFailure: blamed(traced.loadFailure), tests };
}

async function trace(driver: Driver, { testFile, sharesState, watchesReads, fatal }: BaselineInput): Promise<Baseline> {
  driver.forget([testFile]);
  watchInputs();
  const tracer = new Tracer();
  const log = watchesReads ? new ReadLog(testFile) : undefined;
  const takePackageReads = log && watchImportedPackages(testFile);
  const suite = await tracer.collect(driver, testFile);
  const [loadReads, packageReads] = [log?.take(), takePackageReads?.()];
  const loadFuel = LOAD_FUEL - runtime.fuel;
  const deadly = fatal.filter(({ kind }) => kind === 'test').map(({ id }) => id);
  const safe = suite.loadFailure ? [] : suite.runnable.filter((index) => !deadly.includes(index));
  const run = (): Promise<TestRun[]> => tracer.run(suite, safe, log);
  const runs = (await (watchesReads ? strictly(run) : run())).filter(({ isSkipped }) => !isSkipped);
  log?.stop();
  const changesModuleState = runtime.dirty.size > 0;
  const inputs = takeInputs();

  const unsteady =
    sharesState !== undefined ? undefined : changesModuleState ? await unsteadyIn(suite, runs, tracer) : [];
  let sharing: Sharing = sharesState || newFiles.areMade ? 'state' : 'nothing';
  const passing = runs.filter(({ failure }) => !failure).map(({ index }) => index);
  let used = suite;
  if (sharesState !== undefined && (sharing === 'state' || changesModuleState) && passing.length > 1) {
    // Backwards, every test runs before each one that it might lean on.
    used = await tracer.collect(driver, testFile);
    const backwards = used.loadFailure ? [] : await tracer.run(used, passing.toReversed());
    if (backwards.some(({ failure }) => failure)) sharing = 'order';
  }
  const isSingleUse = sharesState && !used.loadFailure && !changesModuleState && (await failsSlowlyAgain(used, runs));

  const crash: Failure = { kind: 'timeout', message: 'it hung or ran out of memory' };
  const tests = [...runs, ...deadly.map((index) => ({ index, failure: crash, fuel: 0, ms: 0, assertions: 0 }))]
    .map(({ index, failure, fuel, ms, assertions }) => ({
      index,
      titles: suite.titlesOf(index),
      failure,
      fuel,
      ms,
      assertions,
      reach: tracer.reaches.get(index) ?? {},
      reads: tracer.reads.get(index),
    }))
    .sort((a, b) => a.index - b.index);
  return {
    loadFailure: suite.loadFailure,
    loadFuel,
    loadReach: tracer.atLoad,
    loadReads,
    packageReads,
    hookReach: tracer.inHooks,
    executed: Object.fromEntries([...tracer.executed].map(([source, mutants]) => [source, [...mutants]])),
    tests,
    testCount: suite.tests.length,
    changesModuleState,
    unsteady,
    sharing,
    isSingleUse,
    inputs,
  };
}

/** A quick failure on a used collection only costs a mutant a second try. One that waits or reaches out is worth avoiding. */
async function failsSlowlyAgain(suite: Suite, runs: TestRun[]): Promise<boolean> {
  const costs = new Map(runs.filter(({ failure }) => !failure).map(({ index, ms }) => [index, ms]));
  const limits = (test: number): Limits => ({ ...PATIENT, waitMs: waitLimitFor(costs.get(test)!) });
  const again = suite.isSpoilt ? [] : await suite.run([...costs.keys()], { bail: true, limits });
  return again.some(
    ({ index, failure, ms }) => failure && (failure.kind !== 'error' || ms > waitLimitFor(costs.get(index)!)),
  );
}

async function unsteadyIn(suite: Suite, runs: TestRun[], first: Tracer): Promise<string[] | undefined> {
  const passing = runs.filter(({ failure }) => !failure).map(({ index }) => index);
  const second = new Tracer();
  if (suite.isSpoilt || (await second.run(suite, passing)).some(({ failure }) => failure)) return undefined;
  const keyOf = (reach: Reach, source: string): string => String(reach[source]?.mutants.toSorted((a, b) => a - b));
  const unsteady = passing.flatMap((test) => {
    const [before, after] = [first, second].map(({ reaches }) => reaches.get(test) ?? {}) as [Reach, Reach];
    return Object.keys({ ...before, ...after }).filter((source) => keyOf(before, source) !== keyOf(after, source));
  });
  return [...new Set(unsteady)];
}

/** Sorts what the probes saw by when it happened. */
class Tracer {
  readonly atLoad: Reach = {};
  readonly inHooks: Reach = {};
  readonly reaches = new Map<number, Reach>();
  readonly reads = new Map<number, InputRead[]>();
  readonly executed = new Map<string, Set<number>>();
  #loaded = 0;

  constructor() {
    runtime.tracesAll = true;
    for (const probe of probes.values()) probe.isTracing = true;
  }

  async collect(driver: Driver, testFile: string): Promise<Suite> {
    const suite = await Suite.collect(driver, testFile);
    this.#harvest(this.atLoad);
    return suite;
  }

  async run(suite: Suite, tests: number[], log?: ReadLog): Promise<TestRun[]> {
    const runs = await suite.run(tests, {
      limits: () => PATIENT,
      onStart: () => this.#harvest(this.inHooks),
      onEnd: ({ index, failure }) => {
        if (log) this.reads.set(index, log.take());
        if (!this.reaches.has(index)) this.reaches.set(index, {});
        this.#harvest(this.reaches.get(index)!, !failure);
      },
    });
    this.#harvest(this.inHooks);
    return runs;
  }

  #harvest(into: Reach, hasPassed = true): void {
    const touched = [...probes.values()].filter((probe) => probe.touchedMutants.length > 0 || probe.entered.size > 0);
    if (touched.length === 0 && into !== this.atLoad) return;
    // A module that a test imports late is loaded once, for all the tests after it.
    const loaded = countLoaded();
    const targets = new Set(loaded > this.#loaded ? [into, this.atLoad] : [into]);
    this.#loaded = loaded;
    for (const probe of touched) {
      for (const target of targets) {
        const known = target[probe.path];
        target[probe.path] = {
          mutants: union(known?.mutants, probe.infected()),
          functions: union(known?.functions, [...probe.entered]),
        };
      }
      if (!this.executed.has(probe.path)) this.executed.set(probe.path, new Set());
      const executed = this.executed.get(probe.path)!;
      if (hasPassed || targets.has(this.atLoad)) for (const mutant of probe.touchedMutants) executed.add(mutant);
      probe.clear();
    }
  }
}

function union(known: number[] | undefined, added: number[]): number[] {
  return known ? [...new Set([...known, ...added])] : added;
}
