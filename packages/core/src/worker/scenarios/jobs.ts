import type { Failure } from '../../shared/jobs/failure.ts';
import type { JobInput, JobOutput } from '../../shared/jobs/jobs.ts';
import type { Draft, SearchInput } from '../../shared/jobs/search.ts';
import { DRIVE_HOOK, type ScenarioDraft } from '../../shared/scenarios.ts';
import type { Driver } from '../runtime/driver.ts';
import { heartbeat } from '../runtime/heartbeat.ts';
import { LOAD_LIMIT_MS } from '../runtime/suite.ts';
import type { ScenarioDriver, WorkerFramework } from '../seams/framework.ts';
import { Explorer } from '../search/explore/explorer.ts';
import { refine } from '../search/refine/refine.ts';
import { bounded } from '../search/run/bounded.ts';
import { observed } from '../search/run/observed.ts';
import { withSession, type SearchSession } from '../search/session.ts';
import { ScenarioPrograms, ScenarioVariations } from './programs.ts';

/** A render or a request costs far more than a plain call. */
const EFFORT_SHARE = 0.25;

/** A screen has many more parts than a result. */
const SNAPSHOT_LIMITS = { nodes: 900, items: 300 };

type ScenarioJobs = {
  [Name in 'exploreScenarios' | 'refineScenarios']: (driver: Driver, input: JobInput<Name>) => Promise<JobOutput<Name>>;
};

/** The search's two jobs, for the subjects that any of `frameworks` drives. */
export function scenarioJobs(frameworks: WorkerFramework[]): ScenarioJobs {
  return {
    exploreScenarios: (driver, input) =>
      observed(() =>
        withScenarios(frameworks, driver, input, (session) =>
          new Explorer(session, input.wanted, input.effort * EFFORT_SHARE).run(),
        ),
      ),
    refineScenarios: (driver, input) =>
      withScenarios(frameworks, driver, input, async (session, drivers) => {
        const drafts: ScenarioDraft[] = [];
        for (const draft of await refine(session, input)) {
          // A driver keeps the trace of its latest run alone.
          await session.runner.refresh();
          await session.runner.record(draft.program);
          drafts.push(withTrace(draft, session, drivers));
        }
        return drafts;
      }),
  };
}

/** Call right after the draft's program has run. */
export function withTrace(draft: Draft, { facts }: SearchSession, drivers: Map<string, ScenarioDriver>): ScenarioDraft {
  const { framework, readsClock } = facts.subjects[draft.subject]!.drive!;
  const { trace, needsRealTimers = false } = drivers.get(framework)!;
  const clock = draft.usage.clock && readsClock;
  return {
    ...draft,
    trace,
    setsDate: needsRealTimers && clock,
    usage: { ...draft.usage, ...(needsRealTimers ? { clock: false, timers: false } : { clock }) },
  };
}

/** What the code does to a scenario's own data is nothing that a test could assert. */
function copied(value: unknown, parents: unknown[] = []): unknown {
  if (parents.includes(value)) return value;
  const copy = (inner: unknown): unknown => copied(inner, [...parents, value]);
  if (Array.isArray(value)) return value.map(copy);
  const isData =
    typeof value === 'object' &&
    value !== null &&
    Object.getPrototypeOf(value) === Object.prototype &&
    !Object.isFrozen(value) &&
    !('$$typeof' in value);
  return isData ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copy(inner)])) : value;
}

export async function withScenarios<T>(
  frameworks: WorkerFramework[],
  driver: Driver,
  input: SearchInput,
  work: (session: SearchSession, drivers: Map<string, ScenarioDriver>) => Promise<T>,
): Promise<T | { loadFailure: Failure }> {
  driver.tidy();
  heartbeat('load', 0, LOAD_LIMIT_MS);
  const drives = input.facts.subjects.map(({ drive }) => drive!);
  const drivers = new Map<string, ScenarioDriver>();
  for (const { framework } of drives) {
    if (drivers.has(framework)) continue;
    const found = frameworks.find(({ name }) => name === framework);
    if (!found) throw new Error(`The framework ${framework} is in the engine's registry but not in the worker's.`);
    drivers.set(framework, await found.open(input.facts));
  }
  try {
    return await withSession(driver, input, (session) => {
      const { facts, values, random, runner, snapshotter } = session;
      const programs = new ScenarioPrograms(facts, values, random);
      const run = (index: number, value: unknown, collaborators: unknown[], scenario: unknown): Promise<object> => {
        const drive = drives[index]!;
        const own = drivers.get(drive.framework)!;
        const scout = runner.probe.isTracing ? programs.scoutFor(index) : undefined;
        return bounded(
          own
            .run({ drive, value, collaborators, scout }, copied(scenario))
            .finally(() => (runner.effort += own.effort ?? 0)),
        );
      };
      Object.assign(globalThis, { [DRIVE_HOOK]: run });
      snapshotter.limits = SNAPSHOT_LIMITS;
      const variations = new ScenarioVariations(facts, values, programs, random);
      return work({ ...session, programs, variations }, drivers);
    });
  } finally {
    Reflect.deleteProperty(globalThis, DRIVE_HOOK);
  }
}
