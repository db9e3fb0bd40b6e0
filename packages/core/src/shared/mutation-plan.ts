/** A seeded fault: `replacement` in place of the text from `start` to `end`. */
export interface Mutant {
  id: number;
  operator: string;
  start: number;
  end: number;
  replacement: string;
  /** The innermost function around it, or -1 at module level. */
  fn: number;
  /** The branch that it alters, or else the nearest that guards it. */
  branch?: number;
  pattern?: { source: string; variant: string; flags: string; variantFlags?: string };
  /** If it lies in a table, the words that an input would need to reach that entry. */
  words?: string[];
}

/** One indivisible condition, with a phrase for each way that it can go. */
export interface Branch {
  id: number;
  fn: number;
  whenTrue: string;
  whenFalse: string;
  /** For `<` and its kin: both sides are equal. */
  whenEqual?: string;
  /** It reads only parameters or `this`, so its phrases mean something to a caller. */
  isAboutInput: boolean;
  /** It is part of an `if` that does little but throw. */
  guardsThrow: boolean;
  /** The names that it mentions. */
  words: string[];
}

export interface FunctionSpan {
  id: number;
  name?: string;
  start: number;
  end: number;
  parent: number;
  /** The names that it mentions. */
  words: string[];
  /** The program reads its text, so it has no probes and no mutants. */
  isSerialised?: true;
}

/** Everything that instrumenting a source file put in it. Each `id` is an index into its own list. */
export interface ModulePlan {
  mutants: Mutant[];
  branches: Branch[];
  functions: FunctionSpan[];
}

/** What a mutant puts in an empty text or list. */
export const PLACEHOLDER = 'mutated';

/** The variable through which instrumented code reaches its file's probe. */
export const PROBE = '__tw';

/** The global function that hands a module its probe. */
export const PROBE_REGISTRY = '__testwrightProbe';

export const COMPARISONS = ['<', '<=', '>', '>=', '===', '!==', '==', '!='] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** What each comparison is mutated to. Its mutants have consecutive ids, in this order. */
export const COMPARISON_SWAPS: Record<Comparison, Comparison[]> = {
  '<': ['<=', '>='],
  '<=': ['<', '>'],
  '>': ['>=', '<='],
  '>=': ['>', '<'],
  '===': ['!=='],
  '!==': ['==='],
  '==': ['!='],
  '!=': ['=='],
};
