import type { FileFacts } from '../facts.ts';
import type { ModulePlan } from '../mutation-plan.ts';
import type { Catch, CatchRule } from '../reports/catch.ts';
import type { Failure } from './failure.ts';
import type { Draft, SearchInput } from './search.ts';

export type Description = Pick<Catch, 'call' | 'observed' | 'before' | 'after'>;

/** A function whose parameters changed. Only calls with up to `arity` arguments are compared, and none if that is -1. */
export interface ChangedSignature {
  name: string;
  arity: number;
}

/** The mutants that steer the search in one version of a file. */
export interface ChangeFocus {
  plan: ModulePlan;
  /** On the changed lines. */
  near: number[];
  /** In the functions that changed, or that use a changed constant. */
  around: number[];
}

export interface DifferentialInput extends SearchInput {
  /** The changed file, if it can be traced. Otherwise the file that is called. */
  traced: string;
  before: ChangeFocus;
  after: ChangeFocus;
  /** For each function of the old plan, the same one in the new plan, or -1. */
  successors: number[];
  /** The changed functions, in the new plan. */
  watched: number[];
  changedSignatures: ChangedSignature[];
  /** Regular expressions that the change rewrote. */
  patterns: { source: string; variant: string; flags: string }[];
  formers: Record<string, string | null>;
  /** The former modules that `require` may load. */
  required: Record<string, string>;
  effort: number;
  /** Aim at the changed lines alone, since the file's own exports have been searched. */
  isBrief: boolean;
}

export interface Caught extends Description {
  subject: number;
  causes: number[];
  rule: CatchRule;
  /** A test of the old behaviour. */
  draft?: Draft;
}

export interface DifferentialOutput {
  facts: FileFacts;
  entry?: string;
  caught: Caught[];
  compared: number;
  reached: number[];
  /** The traced statements that compared calls ran. */
  ran: number[];
  /** Most mutants of the changed code were killed, so these calls would show almost any fault there. */
  isThorough: boolean;
}

/** Which side failed to load, when the other did not. */
export type DifferentialFailure = { loadFailure: Failure; isFormer?: boolean };
