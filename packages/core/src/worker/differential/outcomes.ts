import type { Program } from '../../shared/program.ts';
import type { Observation } from '../../shared/recording.ts';
import type { Snapshot } from '../../shared/snapshot.ts';
import { ZONES } from '../../shared/zones.ts';
import { runtime } from '../runtime/probe.ts';
import type { Execution, Executor, Observer } from '../search/run/execute.ts';
import { isWorthKeeping } from '../search/run/relevance.ts';
import type { SearchSession } from '../search/session.ts';
import { wholeSnapshotOf } from './whole-snapshot.ts';

/** All that a run showed. */
export interface Outcome {
  observations: Observation[];
  error?: Snapshot;
  /** The traced statements that it ran. */
  ran: Set<number>;
}

const outcomes = new WeakMap<Execution, Outcome>();

export function outcomeOf(execution: Execution): Outcome {
  return outcomes.get(execution)!;
}

/** The program once for each time zone in which it may behave otherwise. */
export function inOtherZones(program: Program): Program[] {
  return Object.values(ZONES).map((TZ) => ({ ...program, env: { ...program.env, TZ } }));
}

export function zoneOf({ env }: Program): string | undefined {
  return Object.values(ZONES).find((zone) => zone === env?.TZ);
}

export async function inZoneOf<T>(
  { runnerParts }: SearchSession,
  program: Program,
  work: () => Promise<T>,
): Promise<T> {
  const zone = zoneOf(program);
  if (!zone) return work();
  runnerParts.ambient.zone = zone;
  try {
    return await work();
  } finally {
    runnerParts.ambient.zone = 'UTC';
  }
}

/** The session's executor, which also keeps the outcome of each run that is no replay. */
export function keepingOutcomes(session: SearchSession): Pick<Executor, 'run'> {
  const { executor } = session.runnerParts;
  const capture = (value: unknown): Snapshot => {
    // Getters burn fuel, and looking must not change how the run ends.
    const { fuel } = runtime;
    const snapshot = wholeSnapshotOf(value, session.snapshotter);
    runtime.fuel = fuel;
    return snapshot;
  };
  return {
    async run(program, moduleSet, fuel, observe, script) {
      if (script) return executor.run(program, moduleSet, fuel, observe, script);
      const outcome: Outcome = { observations: [], ran: new Set() };
      const keep: Observer = (target, value) => {
        observe(target, value);
        if (typeof value === 'function' || !isWorthKeeping(target, value, program)) return;
        const snapshot = capture(value);
        const isBlank = snapshot.kind === 'object' && snapshot.keys.length === 0 && !snapshot.isWhole;
        if (!isBlank) outcome.observations.push({ target, snapshot });
      };
      runtime.ran = outcome.ran;
      const execution = await inZoneOf(session, program, () => executor.run(program, moduleSet, fuel, keep));
      runtime.ran = undefined;
      if (execution.thrown) outcome.error = capture(execution.thrown.error);
      outcomes.set(execution, outcome);
      return execution;
    },
  };
}
