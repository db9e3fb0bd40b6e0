import type { Driver } from '../sandbox/worker/driver.ts';
import type { Failure } from '../sandbox/worker/suite.ts';
import { Explorer, type Exploration } from './explore/explorer.ts';
import type { Program } from './program.ts';
import { refine, type Draft } from './refine/refine.ts';
import { withSession, type SessionInput } from './session.ts';

export interface ExploreInput extends SessionInput {
  /** Scales how long the search goes on. */
  effort: number;
}

export interface RefineInput extends SessionInput {
  programs: Program[];
}

/** Looks for programs that kill the wanted mutants. */
export function exploreJob(driver: Driver, input: ExploreInput): Promise<Exploration | { loadFailure: Failure }> {
  return withSession(driver, input, (session) => new Explorer(session, input.wanted, input.effort).run());
}

/** Chooses few and simple programs that still kill them, and what to assert. */
export function refineJob(driver: Driver, input: RefineInput): Promise<Draft[] | { loadFailure: Failure }> {
  return withSession(driver, input, (session) => refine(session, input.programs, input.wanted));
}
