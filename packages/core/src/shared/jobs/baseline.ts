import type { InputRead, PackageReads } from '../outside-inputs.ts';
import type { Failure } from './failure.ts';
import type { Activity } from './protocol.ts';

/** Instrumented text for the sources that tests load with `require()`, which goes around Vite. */
export type CommonJsSources = Record<string, string>;

/** After a folder among the inputs: all the folders below it were listed too. */
export const WHOLE_TREE = '/**';

/** What a test file's run depended on, outside `node_modules`. */
export interface Inputs {
  /** Every module that it loaded, and every file or folder that it read. */
  files: string[];
  /** The modules that went around Vite: by `require()`, and because Vitest is set to leave them to Node. */
  required: string[];
  external: string[];
  /** The files of installed packages that its modules imported. */
  packages?: string[];
}

/** Per source file: the mutants that could have changed a run, and the functions that it entered. */
export type Reach = Record<string, { mutants: number[]; functions: number[] }>;

/** What a file's tests have in common: nothing, some state, or state that makes their order matter. */
export type Sharing = 'nothing' | 'state' | 'order';

export interface TestBaseline {
  index: number;
  titles: string[];
  failure?: Failure;
  fuel: number;
  ms: number;
  /** How many times it called `expect`. */
  assertions: number;
  reach: Reach;
  /** With `watchesReads`: the outside inputs that it read and had not set. */
  reads?: InputRead[];
}

export interface Baseline {
  loadFailure?: Failure;
  loadFuel: number;
  /** Reached while modules loaded, so only a fresh collection shows these mutants. */
  loadReach: Reach;
  /** Likewise the outside inputs that were read while modules loaded. */
  loadReads?: InputRead[];
  /** And those that the packages which sources import read when they loaded, maybe for an earlier file. */
  packageReads?: PackageReads;
  /** Reached in `beforeAll` and `afterAll`, on behalf of any test. */
  hookReach: Reach;
  /** Per source file: every mutant whose code ran, even if it would have given the same value there. */
  executed: Record<string, number[]>;
  tests: TestBaseline[];
  /** Skipped ones included. */
  testCount: number;
  changesModuleState: boolean;
  /** For generated tests that still pass on the state that they leave: the sources whose code then runs differently. */
  unsteady?: string[];
  sharing: Sharing;
  /** Its tests cannot run a second time without a new collection, as when `afterAll` closes a server for good. */
  isSingleUse?: boolean;
  inputs: Inputs;
  /** The `.env` files that it needs. They seem absent, so it runs with stand-ins for their variables. */
  envFiles?: string[];
}

export interface BaselineInput {
  testFile: string;
  /** Its text suggests that one test can leave something behind for the next. */
  sharesState?: boolean;
  commonJs?: CommonJsSources;
  watchesReads?: boolean;
  fatal: Activity[];
}
