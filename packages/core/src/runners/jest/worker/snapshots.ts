// Vitest finds a stored snapshot by another name than Jest, and takes one that it cannot find as new, and so as matching.
import type * as Vitest from 'vitest';

interface Lookup {
  testName: string;
  assertionName?: string;
  received?: unknown;
}

const METHODS = ['probeExpectedSnapshot', 'match'] as const;
type SnapshotState = Record<(typeof METHODS)[number], (lookup: Lookup) => unknown>;

/** Makes the tests of the file that is being collected compare with Jest's snapshots. */
export function readJestSnapshots({ beforeEach, expect }: typeof Vitest): void {
  beforeEach(({ task }) => {
    const titles = [task.name];
    for (let suite = task.suite; suite; suite = suite.suite) titles.unshift(suite.name);
    const state = expect.getState().snapshotState as unknown as SnapshotState;
    const original = Object.getPrototypeOf(state) as SnapshotState;
    for (const method of METHODS) state[method] = (lookup) => original[method].call(state, asInJest(lookup, titles));
  });
}

function asInJest(lookup: Lookup, titles: string[]): Lookup {
  const hint = lookup.testName.slice(titles.join(' > ').length).replace(' > ', ': ');
  const isThrown = lookup.assertionName?.startsWith('toThrowError');
  return {
    ...lookup,
    testName: titles.join(' ') + hint,
    received: isThrown ? (lookup.received as Error).message : lookup.received,
  };
}
