import type { TestCase } from '../../shared/test-case.ts';

/** One proposed test, whoever wrote it. The skeleton supplies everything around it. */
export interface Candidate extends TestCase {
  author: string;
  /** The mutants that its author expects it to kill. The gate takes this only as a hint of what to try first. */
  claims: number[];
  /** It must kill a mutant, but need not be the only test that does. */
  isRequested?: boolean;
  /** Its function's first test, which need only kill a mutant that the hand-written tests leave. */
  isMainPath?: boolean;
}
