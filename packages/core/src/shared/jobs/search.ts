import type { FileFacts } from '../facts.ts';
import type { ModulePlan } from '../mutation-plan.ts';
import type { Expr, Program } from '../program.ts';
import type { Observation, Recording } from '../recording.ts';
import type { Path, Snapshot } from '../snapshot.ts';
import type { Activity } from './protocol.ts';

export interface SearchInput {
  facts: FileFacts;
  plan: ModulePlan;
  /** Where the skeleton's mocks are served, as a test file with no tests. */
  testFile: string;
  /** Modules to load first, should the file not load by itself. */
  entries: string[];
  /** The mutants to aim at. */
  wanted: number[];
  seed: number;
  /** Earlier tests were ill-typed, so keep clear of what often makes one so. */
  isCautious?: boolean;
  fatal: Activity[];
}

export interface ExploreInput extends SearchInput {
  /** Scales how long the search goes on. */
  effort: number;
}

export interface RefineInput extends SearchInput {
  programs: Program[];
}

export type Suspect = { subject: number; program: Program } & (
  { kind: 'crash'; message: string } | { kind: 'contradicts docs'; documented: string; actual: Snapshot }
);

/** How a subject's calls went, which explains a lack of tests. */
export interface SubjectOutcome {
  usable: number;
  obstacle?: { kind: 'unbuildable' | 'effect' | 'endless' | 'crash' | 'unstable' | 'pending'; detail?: string };
}

export interface Exploration {
  /** With the subjects that only loading the file revealed. */
  facts: FileFacts;
  entry?: string;
  /** The programs that first killed some mutant. */
  killers: Program[];
  /** Others that may stand in for them. */
  spares: Program[];
  killed: number[];
  enteredFunctions: number[];
  outcomes: SubjectOutcome[];
  suspects: Suspect[];
  effort: number;
}

/** An observation to assert. Of a large one, only `paths` and a few leading fields are. */
export interface Assertion extends Observation {
  paths: Path[];
}

/** A test in all but its text. */
export interface Draft extends Pick<Recording, 'program' | 'handlings' | 'thrown' | 'usage' | 'tracked'> {
  /** The index of the program that it was shrunk from. */
  origin: number;
  subject: number;
  assertions: Assertion[];
  condition?: string;
  labels?: Labels;
  kills: number[];
  /** It changes module state that other tests would see. */
  needsFreshModules: boolean;
}

/** How objects print themselves, which is how a test's name should speak of them. */
export interface Labels {
  result?: string;
  /** The result's text is its label in full, with no digits cut off. */
  isResultExact?: boolean;
  inputs: Map<Expr, string>;
}
