import type { Activity } from '../protocol.ts';
import type { Driver } from './driver.ts';
import { probes, runtime } from './probe.ts';
import { LOAD_FUEL, Suite, type Failure, type Limits } from './suite.ts';

/** Per source file: the mutants that could have changed a run, and the functions that it entered. */
export type Reach = Record<string, { mutants: number[]; functions: number[] }>;

export interface TestBaseline {
  index: number;
  titles: string[];
  failure?: Failure;
  fuel: number;
  ms: number;
  reach: Reach;
}

export interface Baseline {
  loadFailure?: Failure;
  loadFuel: number;
  /** Reached while the file was collected, so only a fresh collection shows these mutants. */
  loadReach: Reach;
  /** Reached in `beforeAll` and `afterAll`, on behalf of any test. */
  hookReach: Reach;
  tests: TestBaseline[];
  changesModuleState: boolean;
}

export interface BaselineInput {
  testFile: string;
  fatal: Activity[];
}

export const PATIENT: Limits = { fuel: LOAD_FUEL, stuckMs: 20_000 };

/** Runs a test file unmutated, and traces what each test reaches. */
export async function baseline(driver: Driver, { testFile, fatal }: BaselineInput): Promise<Baseline> {
  driver.forget([testFile]);
  runtime.tracesAll = true;
  for (const probe of probes.values()) probe.isTracing = true;
  const suite = await Suite.collect(driver, testFile);
  const result: Baseline = {
    loadFailure: suite.loadFailure,
    loadFuel: LOAD_FUEL - runtime.fuel,
    loadReach: harvest({}),
    hookReach: {},
    tests: [],
    changesModuleState: false,
  };
  if (suite.loadFailure) return result;

  const deadly = fatal.filter(({ kind }) => kind === 'test').map(({ id }) => id);
  const reaches = new Map<number, Reach>();
  const runs = await suite.run(
    suite.runnable.filter((index) => !deadly.includes(index)),
    {
      limits: () => PATIENT,
      onStart: () => void harvest(result.hookReach),
      onEnd: ({ index }) => void reaches.set(index, harvest({})),
    },
  );
  harvest(result.hookReach);
  const crash: Failure = { kind: 'timeout', message: 'it hung or ran out of memory' };
  const all = [...runs, ...deadly.map((index) => ({ index, failure: crash, isSkipped: false, fuel: 0, ms: 0 }))];
  result.tests = all
    .filter(({ isSkipped }) => !isSkipped)
    .map(({ index, failure, fuel, ms }) => ({
      index,
      titles: suite.titlesOf(index),
      failure,
      fuel,
      ms,
      reach: reaches.get(index) ?? {},
    }))
    .sort((a, b) => a.index - b.index);
  result.changesModuleState = runtime.dirty.size > 0;
  return result;
}

function harvest(into: Reach): Reach {
  for (const probe of probes.values()) {
    if (probe.touchedMutants.length === 0 && probe.entered.size === 0) continue;
    const known = into[probe.path] ?? { mutants: [], functions: [] };
    into[probe.path] = {
      mutants: [...new Set([...known.mutants, ...probe.infected()])],
      functions: [...new Set([...known.functions, ...probe.entered])],
    };
    probe.clear();
  }
  return into;
}
