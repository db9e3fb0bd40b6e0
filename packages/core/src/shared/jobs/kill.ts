import type { CommonJsSources, Sharing } from './baseline.ts';
import type { Activity } from './protocol.ts';

export interface MutantTrial {
  source: string;
  mutant: number;
  /** The passing tests that could notice it, likeliest first. */
  tests: number[];
  /** It acts while modules load. */
  isStatic: boolean;
}

export interface Kill {
  how: 'failed' | 'timeout' | 'load';
  /** Absent when the mutant stopped the file from loading, or crashed the worker. */
  test?: number;
}

export interface MutantRunnerInput {
  testFile: string;
  loadFuel: number;
  testCount: number;
  sharing: Sharing;
  isSingleUse?: boolean;
  unsteady?: string[];
  /** The passing tests in file order, with what they cost unmutated. */
  passing: { index: number; fuel: number; ms: number }[];
  trials: MutantTrial[];
  commonJs?: CommonJsSources;
  fatal: Activity[];
}

export interface KillInput extends MutantRunnerInput {
  /** Tests that must each kill a mutant which no other test kills. Those that do not are dropped, in this order. */
  dispensable?: number[];
}

export interface KillOutput {
  /** `trial` is a position in the input's trials, as are the entries of `unjudged`. */
  kills: (Kill & { trial: number; mutant: number })[];
  /** No test ran with the mutant in place. */
  unjudged: number[];
  unstable: number[];
  redundant: number[];
}
