/** How to read the mutants in a brief. */
export const MUTANT_LEGEND =
  'A "//#" line lists mutants of the line above it, as `code` → #number `replacement`. "//#!" means that no test runs them yet.';
