import type { Failure } from './failure.ts';

export interface StabilityTrial {
  zone?: string;
  order: 'forward' | 'reverse' | 'shuffled' | 'alone';
  /** Outside inputs to change, and which of their other values they get. */
  changes?: { inputs: string[]; variant: number };
}

export interface StabilityInput {
  testFile: string;
  trials: StabilityTrial[];
  /** The tests to try. By default, all that are not skipped. */
  tests?: number[];
}

export interface StabilityOutput {
  loadFailure?: Failure;
  /** Every test that ran, with the first trial that it failed, and the changed inputs that made it fail. */
  tests: { index: number; titles: string[]; failed?: { trial: StabilityTrial; failure: Failure; inputs: string[] } }[];
}
