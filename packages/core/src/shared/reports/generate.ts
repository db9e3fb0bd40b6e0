import type { FunctionFacts } from '../facts.ts';
import type { ModelReport } from './model.ts';

/** Paths in reports are relative to the project's root, with forward slashes. */

export type ProblemCode =
  | 'SYNTAX_ERROR'
  | 'TOO_LARGE'
  | 'NO_TEST_PATH'
  | 'IMPORT_FAILED'
  | 'WORK_ON_IMPORT'
  | 'NEEDS_IGNORED_FILE'
  | 'NEEDS_BROWSER'
  | 'WORKER_CRASHED'
  | 'TEST_FILE_UNUSABLE'
  | 'FORMATTER_FAILED'
  | 'LINTER_FAILED'
  | 'CONCURRENT_EDIT'
  | 'INTERNAL';

/** Why a whole file got no tests. */
export interface Problem {
  code: ProblemCode;
  reason: string;
  next: string;
}

export interface WrittenTest {
  subject: string;
  name: string;
  author: string;
}

export type RejectionStage =
  'form' | 'dialect' | 'lint' | 'types' | 'run' | 'stability' | 'proof' | 'value' | 'cap' | 'failing test';

/** A candidate that the gate turned down. */
export interface Rejection extends WrittenTest {
  stage: RejectionStage;
  reason: string;
  code: string;
}

export interface SuspectedBug {
  subject: string;
  kind: 'crash' | 'contradicts docs' | 'contradicts model';
  input: string;
  expected?: string;
  actual: string;
}

/** An existing test that does not count as protection. */
export interface IgnoredTest {
  file: string;
  /** Absent when the whole file is left out. */
  name?: string;
  reason: string;
}

export interface FunctionReport {
  name: string;
  line: number;
  /** `protected`: it needed no new test, or is tested through its callers. */
  status: 'tested' | 'protected' | 'skipped';
  newTests: number;
  reason?: string;
  next?: string;
}

export interface MutantResult {
  operator: string;
  /** Offsets into the source text. */
  start: number;
  end: number;
  replacement: string;
  status: 'killed' | 'timeout' | 'survived' | 'not covered';
  /** The test that killed it, as `file > titles`. */
  killedBy?: string;
  /** Only a test that pins an accident was found to kill it, so it is left out of the score. */
  isSetAside?: true;
}

/** Offsets into a source's text. */
export type Span = [start: number, end: number];

export interface MutantCounts {
  total: number;
  caughtBefore: number;
  caughtAfter: number;
  /** The mutants that are set aside, if any are. `total` does not count them. */
  setAside?: number;
  /** Those that count as not caught, but were never tried on the slow tests that reach them. */
  untried?: number;
}

export interface FileReport {
  source: string;
  testFile?: string;
  /** `proposed`: a dry run would write it. `deferred`: the deadline came first, and the next run carries on. */
  status: 'written' | 'proposed' | 'unchanged' | 'failed' | 'deferred';
  problem?: Problem;
  tests: WrittenTest[];
  /** The change to the test file, as a unified diff. */
  patch?: string;
  /** A file that failed or was deferred has its total, with none caught. */
  mutants: MutantCounts;
  /** Its mutants could not be counted: it does not parse, it is too large, or no time was left. */
  isUncounted?: true;
  mutantResults: MutantResult[];
  /** Where the source holds secrets, which a report that quotes it must hide. */
  secretSpans?: Span[];
  functions: FunctionReport[];
  rejected: Rejection[];
  suspectedBugs: SuspectedBug[];
  ignoredTests: IgnoredTest[];
}

export interface GenerateReport {
  root: string;
  files: FileReport[];
  testsWritten: number;
  mutants: MutantCounts;
  /** Source files that get no mutants and no tests, such as `.vue` and `.svelte` files. */
  unsupported?: string[];
  /** The budget ran out before the files were listed, so `files` is empty. */
  isUnplanned?: true;
  model?: ModelReport;
  seconds: number;
}

export interface AnalysedFunction extends Omit<FunctionFacts, 'fn'> {
  mutants: number;
  /** Its mutants that no existing test kills. */
  unprotected: number;
}

export interface AnalysedFile {
  source: string;
  testFile?: string;
  problem?: Problem;
  functions: AnalysedFunction[];
  ignoredTests: IgnoredTest[];
}

export interface AnalyseReport {
  root: string;
  files: AnalysedFile[];
}

export type EngineEvent =
  | { type: 'planned'; files: string[] }
  | { type: 'file-started'; source: string }
  /** `report` comes with `generate`. */
  | { type: 'file-finished'; source: string; report?: FileReport }
  | { type: 'warning'; message: string };
