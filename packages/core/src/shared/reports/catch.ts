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

/** A statement, the head of a function, or an operand that its statement may skip, such as one side of `?:`. */
export interface ChangedStatement {
  /** In the old text, if it was removed. */
  line: number;
  /** How it starts. */
  text: string;
  /** The named function that holds it. */
  function?: string;
  isRemoved?: true;
  /** It is static markup of a single-file component, whose rendering cannot be traced. */
  isMarkup?: true;
  /** A call that was compared ran it or, if it runs when its module loads, ran code that uses it. */
  isCompared: boolean;
}

export interface ChangedFile {
  source: string;
  /** `other`: not a source file, so it is compared only through the sources that import it. */
  status: 'modified' | 'renamed' | 'new' | 'deleted' | 'binary' | 'other';
  /** Where its code was before. */
  from?: string;
  functions: ChangedFunction[];
  statements: ChangedStatement[];
  /** How many calls were compared for its sake. */
  callsCompared: number;
  /** The other source files that use what changed, nearest first. */
  callers: string[];
  /** Why some of its components or routes, or those of its callers, could not be run. */
  obstacles?: string[];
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
  /** Where the changed files hold secrets, which a report that quotes them must hide. */
  secretSpans?: Record<string, Span[]>;
  /** How many more there are under the threshold. */
  belowThreshold: number;
  /** How many calls ran on both the old and the new code. */
  callsCompared: number;
  /** Nothing was caught, and all the changed code was compared. */
  isAllClear: boolean;
  model?: CatchModelReport;
  seconds: number;
}
