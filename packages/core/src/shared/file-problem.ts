import { messageOf, TestwrightError } from './errors.ts';
import type { Problem, ProblemCode } from './reports/generate.ts';

/** Stops the work on one file. The other files go on. */
export class FileProblem extends Error {
  readonly problem: Problem;

  constructor(code: ProblemCode, reason: string, next: string) {
    super(reason);
    this.problem = { code, reason, next };
  }
}

/** What to report for an error from the work on one file. An error that concerns the whole run is thrown on. */
export function problemOf(error: unknown): Problem {
  if (error instanceof TestwrightError) throw error;
  if (error instanceof FileProblem) return error.problem;
  // A report holds no path of this machine.
  const detail =
    error instanceof Error ? (error.stack ?? error.message).replace(/file:\/\/\S*\//g, '') : messageOf(error);
  return {
    code: 'INTERNAL',
    reason: `Testwright failed on it: ${detail}`,
    next: 'Exclude the file, and report this as a bug in Testwright.',
  };
}
