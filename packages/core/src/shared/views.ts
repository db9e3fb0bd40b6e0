/**
 * Which values a worker is given for secrets, `.env` files and git-ignored modules.
 * - `standIn`: made-up ones. New tests are found in this view.
 * - `clone`: other made-up ones, and no `.env` or git-ignored module. New tests are proven in this view.
 * - `real`: the user's own, for existing tests, which may compare with them. Only verdicts come back.
 */
export type View = 'standIn' | 'clone' | 'real';

export const STAND_INS_VARIABLE = 'TESTWRIGHT_STAND_INS';

/** A view, for the files that a worker loads with `require()`. */
export interface RequireStandIns {
  replacements: Record<string, [real: string, standIn: string][]>;
  /** Files and folders. */
  missing: string[];
}
