import type { Driver } from '../sandbox/worker/driver.ts';
import type { Failure } from '../sandbox/worker/suite.ts';
import { Explorer, type Exploration } from '../search/explore/explorer.ts';
import { Programs } from '../search/inputs/programs.ts';
import { UNBUILDABLE } from '../search/inputs/context.ts';
import { Variations } from '../search/inputs/vary.ts';
import type { ExploreInput, RefineInput } from '../search/jobs.ts';
import type { Program } from '../search/program.ts';
import { refine } from '../search/refine/refine.ts';
import { withSession, type Session, type SessionInput } from '../search/session.ts';
import { Stages } from './run/stages.ts';
import { DRIVE_HOOK, type AppDraft } from './script.ts';

/** A render or a request costs far more than a plain call. */
const EFFORT_SHARE = 0.25;

/** A scenario holds all that happens in a test, so a program is one step. */
class Scenarios extends Programs {
  override fresh(index: number, isPlain = false): Program {
    return super.withCall({ steps: [], flavour: isPlain ? 'number' : 'string' }, index, 0, isPlain);
  }

  override withCall(): Program {
    throw UNBUILDABLE;
  }

  override withWait(): Program {
    throw UNBUILDABLE;
  }

  override withFollowUp(): undefined {
    return undefined;
  }
}

class ScenarioVariations extends Variations {
  override of(parent: Parameters<Variations['of']>[0]): Program {
    const varied = super.of(parent);
    return { ...varied, steps: varied.steps.slice(-1).map((step) => ({ ...step, isDetached: false })) };
  }
}

async function withStages<T>(
  driver: Driver,
  input: SessionInput,
  work: (session: Session, stages: Stages) => Promise<T>,
): Promise<T | { loadFailure: Failure }> {
  driver.tidy();
  const stages = await Stages.open(input.facts);
  Object.assign(globalThis, { [DRIVE_HOOK]: stages.play.bind(stages) });
  try {
    return await withSession(driver, input, (session) => {
      const { facts, values, random } = session;
      const programs = new Scenarios(facts, values, random);
      return work(
        { ...session, programs, variations: new ScenarioVariations(facts, values, programs, random) },
        stages,
      );
    });
  } finally {
    Reflect.deleteProperty(globalThis, DRIVE_HOOK);
  }
}

function exploreApp(driver: Driver, input: ExploreInput): Promise<Exploration | { loadFailure: Failure }> {
  return withStages(driver, input, (session) => new Explorer(session, input.wanted, input.effort * EFFORT_SHARE).run());
}

function refineApp(driver: Driver, input: RefineInput): Promise<AppDraft[] | { loadFailure: Failure }> {
  return withStages(driver, input, async (session, stages) => {
    const drafts: AppDraft[] = [];
    for (const draft of await refine(session, input.programs, input.wanted)) {
      await session.lab.refresh();
      await session.lab.record(draft.program);
      const { kind, readsClock } = session.facts.subjects[draft.subject]!.drive!;
      const usage = { ...draft.usage, clock: draft.usage.clock && readsClock };

      // A server needs real timers, so its tests set the date and nothing else.
      const isServer = kind === 'router' || kind === 'app';
      drafts.push({
        ...draft,
        ...stages.lastRun(kind),
        setsDate: isServer && usage.clock,
        usage: isServer ? { ...usage, clock: false, timers: false } : usage,
      });
    }
    return drafts;
  });
}

export const APP_JOBS = { exploreApp, refineApp };
