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

/** A program that could be its subject's first test. */
export interface MainPath {
  subject: number;
  program: Program;
  /** Lower is better. */
  rating: number;
}

export interface RefineInput extends SearchInput {
  programs: Program[];
  /** At most one per subject. The other tests are shrunk towards these, and need not kill what these do. */
  mainPaths: MainPath[];
  /** The subjects whose main paths this job makes drafts of, and the mutants to try them on. */
  lead?: { subjects: number[]; mutants: number[] };
}

export type Suspect = { subject: number; program: Program } & (
  { kind: 'crash'; message: string } | { kind: 'contradicts docs'; documented: string; actual: Snapshot }
);

/** How a subject's calls went, which explains a lack of tests. */
export interface SubjectOutcome {
  usable: number;
  obstacle?: {
    kind: 'unbuildable' | 'effect' | 'endless' | 'crash' | 'unstable' | 'pending' | 'stray text' | 'foreign error';
    detail?: string;
  };
}

export interface Exploration {
  /** With the subjects that only loading the file revealed. */
  facts: FileFacts;
  entry?: string;
  /** The programs that first killed some mutant. */
  killers: Program[];
  /** Others that may stand in for them. */
  spares: Program[];
  /** The best few for each subject. */
  mainPaths: MainPath[];
  killed: number[];
  /** The mutants that only a test which pins an accident was found to kill. */
  setAside: number[];
  enteredFunctions: number[];
  outcomes: SubjectOutcome[];
  suspects: Suspect[];
  effort: number;
}

/** An observation to assert. Of a large one, only `paths` and a few leading fields are. */
export interface Assertion extends Observation {
  paths: Path[];
}

/** One way in which a test's input differs from that of its function's main path. */
export interface Contrast {
  /** `call`: a step that only one of the two makes. `reply`: what a mock or a callback gives. `setting`: a variable. */
  kind: 'argument' | 'field' | 'reply' | 'call' | 'setting';
  /** Names from the outside in, such as `['order', 'quantity']`. For a `call`, the function's. */
  path: string[];
  /** The value in the main path, and the node in this test's own program. One is absent if it is left out there. */
  main?: Expr;
  own?: Expr;
}

/** A test in all but its text. */
export interface Draft extends Pick<Recording, 'program' | 'handlings' | 'thrown' | 'usage' | 'tracked'> {
  /** The index of the program that it was shrunk from. */
  origin: number;
  subject: number;
  assertions: Assertion[];
  /** Its function's first test: valid, realistic input, and dependencies that work. */
  isMainPath?: boolean;
  /** How it differs from its function's main path, if there is one. Mostly in one thing; the last call's come first. */
  contrasts?: Contrast[];
  /** The last result of that main path. */
  mainResult?: Snapshot;
  /** What its mocks were called with. */
  mainCalls?: Observation[];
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
