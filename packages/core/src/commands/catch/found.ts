import type { FileJob } from '../../engine/authors/author.ts';
import type { Catch } from '../../shared/reports/catch.ts';
import type { TestCase } from '../../shared/test-case.ts';

/** A catch before it is numbered, with what it takes to keep it. */
export interface FoundCatch extends Omit<Catch, 'id'> {
  /** A test that passes on the old code and fails on the new. */
  test?: { job: FileJob; place(): TestCase };
}
