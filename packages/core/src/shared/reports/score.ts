import type { IgnoredTest, MutantResult, Problem, Span } from './generate.ts';

export interface ScoredMutant extends Omit<MutantResult, 'status'> {
  /** `not judged`: a test that might kill it could not be run with it in place. */
  status: MutantResult['status'] | 'not judged';
  line: number;
  column: number;
  /** Why it was not judged. */
  reason?: string;
}

export interface MutantTally {
  total: number;
  killed: number;
  timeout: number;
  survived: number;
  notCovered: number;
  notJudged: number;
}

export interface ScoredFile {
  source: string;
  /** The percentage of the judged mutants that were killed or timed out, or null if none was judged. */
  score: number | null;
  mutants: MutantTally;
  mutantResults: ScoredMutant[];
  /** Where the source holds secrets, which a report that quotes it must hide. */
  secretSpans?: Span[];
  problem?: Problem;
}

export type AssertionFault = 'no assertion' | 'weak' | 'tautological' | 'mocks its subject' | 'kills nothing';

/** A passing test that checks little or nothing. */
export interface WeakTest {
  file: string;
  name: string;
  line?: number;
  faults: AssertionFault[];
}

export interface ScoreReport {
  root: string;
  score: number | null;
  mutants: MutantTally;
  files: ScoredFile[];
  /** The tests that pass, and so count. */
  /** Source files that get no mutants, such as `.vue` and `.svelte` files. */
  unsupported?: string[];
  passingTests: number;
  weakTests: WeakTest[];
  ignoredTests: IgnoredTest[];
  /** Test files whose results all came from an earlier run. */
  reusedTestFiles: number;
  /** With `min`: the score is below it, or would be if what was not judged survived. */
  minimum?: { percent: number; isMet: boolean };
  seconds: number;
}
