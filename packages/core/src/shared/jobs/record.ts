import type { ErrorSnapshot, Path, Snapshot } from '../snapshot.ts';
import type { Failure } from './failure.ts';
import type { Activity } from './protocol.ts';

/** The global through which a rewritten test reports to the recorder. */
export const RECORDER = '__testwrightRecorder';

export interface Thrown extends ErrorSnapshot {
  /** An error of the JavaScript engine, or a thrown value that no assertion can state. */
  isCrash: boolean;
  /** The test's own tools threw it, as when a query finds no element. */
  isFromTest: boolean;
}

export interface Seen {
  /** For an assertion on a mock, its calls. */
  value: Snapshot;
  /** What the assertion expected, in the same terms. */
  expected: Snapshot;
  /** The parts that it was about. */
  paths: Path[];
  /** For `toHaveProperty`, what is now at that path. */
  part?: Snapshot;
}

/** What happened at a statement of a test body that did not go as the test says. */
export type Mismatch = { statement: number } & ({ thrown: Thrown } | Seen);

export interface TestObservation {
  titles: string[];
  mismatches: Mismatch[];
  /** The names that the test imports and that are no longer exported. */
  missing: string[];
  /** The variables that it read and that have no value in a worker. */
  unsetVariables: string[];
  usesRandom: boolean;
  /** A failure that is not a mismatch, such as an attempted effect or a failing hook. */
  failure?: Failure;
}

export interface SuiteObservation {
  loadFailure?: Failure;
  tests: TestObservation[];
}

export interface RecordInput {
  testFile: string;
  hiddenMembers: Record<string, string[]>;
  fatal: Activity[];
}
