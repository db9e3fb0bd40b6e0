import type { Failure } from '../../shared/jobs/failure.ts';
import type { JobOutput } from '../../shared/jobs/jobs.ts';
import type { Draft, ExploreInput, RefineInput } from '../../shared/jobs/search.ts';
import type { Driver } from '../runtime/driver.ts';
import { Explorer } from './explore/explorer.ts';
import { refine } from './refine/refine.ts';
import { observed } from './run/observed.ts';
import { withSession } from './session.ts';

/** Looks for programs that kill the wanted mutants. */
export function exploreJob(driver: Driver, input: ExploreInput): Promise<JobOutput<'explore'>> {
  return observed(() =>
    withSession(driver, input, (session) => new Explorer(session, input.wanted, input.effort).run()),
  );
}

/** Chooses few and simple programs that still kill them, and what to assert. */
export function refineJob(driver: Driver, input: RefineInput): Promise<Draft[] | { loadFailure: Failure }> {
  return withSession(driver, input, (session) => refine(session, input));
}
