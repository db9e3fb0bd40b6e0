import type { Job } from '../gate/author.ts';
import type { Placed } from '../write/merge.ts';
import type { Catch } from './report.ts';

/** A catch before it is numbered, with what it takes to keep it. */
export interface Found extends Omit<Catch, 'id'> {
  /** A test that passes on the old code and fails on the new. */
  test?: { job: Job; placed: Placed };
}
