import type { Failure } from './failure.ts';

export interface StabilityTrial {
  zone?: string;
  order: 'forward' | 'reverse' | 'shuffled' | 'alone';
}

export interface StabilityInput {
  testFile: string;
  trials: StabilityTrial[];
  /** The tests to try. By default, all that are not skipped. */
  tests?: number[];
}

export interface StabilityOutput {
  loadFailure?: Failure;
  /** Every test that ran, with the first trial that it failed. */
  tests: { index: number; titles: string[]; failed?: { trial: StabilityTrial; failure: Failure } }[];
}
