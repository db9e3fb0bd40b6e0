import type { Problem } from './generate.ts';

interface NamedTest {
  subject: string;
  name: string;
}

/** A generated test whose expected values were recorded again. */
export interface UpdatedTest extends NamedTest {
  /** Present if the name stated the old outcome. */
  newName?: string;
  /** Each assertion that changed, as code. `after` is empty for one that went. */
  changes: { before: string; after: string }[];
}

/** A generated test whose subject is gone. */
export interface ObsoleteTest extends NamedTest {
  reason: string;
}

/** A test that fails and stays as it is. */
export interface LeftTest extends ObsoleteTest {
  next: string;
}

export interface UpdatedFile {
  testFile: string;
  source?: string;
  /** The old paths, if the file followed a source that was moved or renamed. */
  moved?: { testFile: string; source: string };
  /** `proposed`: a dry run would change it. `deleted`: pruning left no test in it. */
  status: 'written' | 'deleted' | 'proposed' | 'unchanged' | 'failed';
  problem?: Problem;
  updated: UpdatedTest[];
  pruned: ObsoleteTest[];
  left: LeftTest[];
  /** The change to the test file, as a unified diff. */
  patch?: string;
}

export interface UpdateReport {
  root: string;
  files: UpdatedFile[];
  testsUpdated: number;
  testsPruned: number;
  testsLeftFailing: number;
}
