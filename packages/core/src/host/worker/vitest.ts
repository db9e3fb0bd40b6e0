import type * as Vitest from 'vitest';
import { setup } from './setup.ts';

/** The copy of Vitest that runs this worker. */
export const { TestRunner, vi, expect } = (await import(setup.vitestUrl)) as typeof Vitest;

/** Timers that no fake clock replaces. */
export const real = { setImmediate, setInterval, clearInterval, clearTimeout, now: performance.now.bind(performance) };

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => real.setImmediate(resolve));
}
