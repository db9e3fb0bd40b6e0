import type { Failure } from '../../shared/jobs/failure.ts';
import type { Exploration, ExploreInput, RefineInput, SearchInput } from '../../shared/jobs/search.ts';
import type { Program } from '../../shared/program.ts';
import type { Driver } from '../../worker/runtime/driver.ts';
import { Explorer } from '../../worker/search/explore/explorer.ts';
import { UNBUILDABLE } from '../../worker/search/inputs/context.ts';
import { Programs } from '../../worker/search/inputs/programs.ts';
import { Variations } from '../../worker/search/inputs/vary.ts';
import { refine } from '../../worker/search/refine/refine.ts';
import { withSession, type SearchSession } from '../../worker/search/session.ts';
import { DRIVE_HOOK, type AppDraft } from '../script.ts';
import { Stages } from './stages.ts';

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
  input: SearchInput,
  work: (session: SearchSession, stages: Stages) => Promise<T>,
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
      await session.runner.refresh();
      await session.runner.record(draft.program);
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
