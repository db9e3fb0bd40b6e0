import type { FileReport, Problem, RejectionStage } from './generate.ts';
import type { Opinion } from './model.ts';

export interface SubmittedTest {
  /** With the blocks around it, as its author named it. */
  name: string;
  /** In the submitted text. */
  line: number;
  /** The source file that it was judged against. */
  source?: string;
  status: 'kept' | 'rejected';
  /** The mutants that it is the first to kill. */
  kills: number;
  stage?: RejectionStage;
  reason?: string;
}

export interface SubmitReport {
  root: string;
  isDryRun: boolean;
  tests: SubmittedTest[];
  files: Pick<FileReport, 'source' | 'testFile' | 'status' | 'problem' | 'patch' | 'mutants'>[];
  testsWritten: number;
  /** Those that the text gave, on mutants that are still alive. */
  opinions: Opinion[];
  seconds: number;
}

export interface MissingFile {
  source: string;
  problem?: Problem;
  mutants: number;
  /** Those that no test kills, and that nobody has called equivalent or unreachable. */
  open: number;
  opinions: Opinion[];
}

export interface MissingReport {
  root: string;
  /** Those with the most open mutants first. */
  files: MissingFile[];
  page: number;
  pages: number;
  /** What to know in order to kill this page's mutants. */
  briefs: { source: string; text: string }[];
}
