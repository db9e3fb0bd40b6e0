import type { PassingProblem } from './diagnose.ts';

/** A rate limit always ends, a busy server is often just loading its model, and a glitch that repeats is a fault. */
const RETRIES: Record<PassingProblem, number> = { 'rate-limit': 20, busy: 6, glitch: 2 };

const LONGEST_GUESS_MS = 60_000;

/** A longer wait means an hourly or daily allowance, which is better reported than sat through. */
const LONGEST_WAIT_MS = 15 * 60_000;

export interface Backoff {
  /** How long to wait before trying again, or `undefined` to give up. */
  next(problem: PassingProblem, retryAfterMs: number | undefined): number | undefined;
}

export function createBackoff(firstWaitMs: number): Backoff {
  const retries: Record<PassingProblem, number> = { 'rate-limit': 0, busy: 0, glitch: 0 };
  return {
    next(problem, retryAfterMs) {
      const waitMs = retryAfterMs ?? Math.min(firstWaitMs * 2 ** retries[problem], LONGEST_GUESS_MS);
      retries[problem] += 1;
      return retries[problem] > RETRIES[problem] || waitMs > LONGEST_WAIT_MS ? undefined : waitMs;
    },
  };
}
