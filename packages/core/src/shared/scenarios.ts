import type { Draft } from './jobs/search.ts';

export type NamedValues = Record<string, unknown>;

/** The global through which programs hand their scenario to a driver. */
export const DRIVE_HOOK = '__testwrightDrive';

/** The fields of a scenario that list, in order, what is done to its subject. */
export const ACTION_LISTS = ['interactions', 'updates'];

export interface ScenarioDraft<Trace = unknown> extends Draft {
  /** What the driver did to run the scenario, which the test must repeat. */
  trace: Trace;
  /** The test must fix the date while it leaves the timers real. */
  setsDate: boolean;
}

/** The arguments up to the first that is left out. */
export function inOrder<T>(parameters: string[] = [], given: Record<string, T> = {}): T[] {
  const gap = parameters.findIndex((name) => !Object.hasOwn(given, name));
  return parameters.slice(0, gap === -1 ? undefined : gap).map((name) => given[name]!);
}
