import type { Subject } from '../facts.ts';
import type { Activity } from './protocol.ts';

export interface RecordCallsInput {
  testFile: string;
  /** The tests to run. */
  tests: number[];
  subjects: Subject[];
  /** For each mock target, the way to it from its module. */
  mockPaths: string[][];
  fatal: Activity[];
}
