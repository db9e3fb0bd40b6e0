import type { Problem, Span } from './generate.ts';

export type Confidence = 'low' | 'medium' | 'high';

/** The kinds of difference that `catch` tells apart. */
export type CatchRule =
  | 'load failure'
  | 'new throw'
  | 'never ends'
  | 'flipped boolean'
  | 'new null'
  | 'emptied collection'
  | 'changed argument'
  | 'changed value'
  | 'changed error'
  | 'lost throw'
  | 'changed identity'
  | 'changed call'
  | 'new effect'
  | 'call count'
  | 'key order'
  | 'rounding'
  | 'logging'
  | 'internal field'
  | 'fixed crash'
  | 'ill-typed input'
  | 'random value';

/** A call that behaves differently after the change. */
export interface Catch {
  /** From 1, most confident first. `--keep` takes these. */
  id: number;
  /** The file whose export is called, and that export. */
  source: string;
  subject: string;
  /** The changed code that the call runs. */
  cause: { source: string; name?: string; line: number };
  /** The statements that show the difference. */
  call: string;
  /** What differs, when it is not the last statement's outcome. */
  observed?: string;
  /** These complete "it ...", as in "gave 5" and "now gives 6". */
  before: string;
  after: string;
  rule: CatchRule;
  confidence: Confidence;
  author: 'search' | 'model';
  /** The model's view of whether the change meant this. */
  assessment?: { isIntended: boolean; reason: string };
  /** With `--keep`: the test file that now holds it, or why none does. */
  kept?: { testFile: string } | { reason: string };
}

export interface ChangedFunction {
  name: string;
  line: number;
  status: 'changed' | 'new' | 'removed' | 'signature changed';
  /** Whether any compared call ran it. */
  wasRun: boolean;
}

export interface ChangedFile {
  source: string;
  /** `other`: not a source file, so it is compared only through the sources that import it. */
  status: 'modified' | 'renamed' | 'new' | 'deleted' | 'binary' | 'other';
  /** Where its code was before. */
  from?: string;
  functions: ChangedFunction[];
  /** The other source files that use what changed, nearest first. */
  callers: string[];
  /** Why it could not be compared. */
  problem?: Problem;
}

/** What the model made of the change. */
export interface CatchModelReport {
  name: string;
  intent?: string;
  risks: string[];
  mutants: number;
  /** Tests that passed on the old code and failed on a mutant of it. */
  tests: number;
  requests: number;
  /** What it could not do. */
  problems: string[];
  /** Why the model could not be used at all. */
  error?: string;
}

export interface CatchReport {
  root: string;
  diff: string;
  threshold: Confidence;
  isDryRun: boolean;
  files: ChangedFile[];
  catches: Catch[];
  /** Where the sources that catches name hold secrets, which a report that quotes them must hide. */
  secretSpans?: Record<string, Span[]>;
  /** How many more there are under the threshold. */
  belowThreshold: number;
  /** How many calls ran on both the old and the new code. */
  callsCompared: number;
  model?: CatchModelReport;
  seconds: number;
}
