import type { Signature } from '../analyse/facts.ts';
import type { Expr } from '../search/program.ts';

/**
 * How a test uses an export that is not simply called. The search sees it as a function with `signature`, whose one
 * argument is a scenario: what to pass in, and what a user or a client then does.
 */
export interface Drive {
  kind: 'component' | 'hook' | 'router' | 'app';
  signature: Signature;
  /** The names of its parameters. Absent for a router or an app that is exported ready-made. */
  parameters?: string[];
  /** The component that gives a hook its context. */
  provider?: Expr;
  /** React and jsdom read the clock on every event, so a run cannot tell whether the code itself does. */
  readsClock: boolean;
  usesStorage: boolean;
}

export type Values = Record<string, unknown>;

/** Something that a user does. `pick` chooses among whatever the screen offers at that moment. */
export interface Gesture {
  pick?: number;
  text?: string;
  ms?: number;
}

export interface ComponentScenario {
  props: Values;
  gestures: Gesture[];
  /** Props for a second render. */
  nextProps?: Values;
  /** Look before the promises of the last step have settled. */
  isEarly?: boolean;
  unmounts?: boolean;
}

/** A call of a function that the hook returns, new arguments for the hook, or time passing. */
export interface HookMove {
  member?: string | number | null;
  args?: Values;
  nextArgs?: Values;
  ms?: number;
}

export interface HookScenario {
  args: Values;
  moves: HookMove[];
  /** The props of the provider around it. */
  provider?: Values;
  isEarly?: boolean;
  unmounts?: boolean;
}

export interface RouteRequest {
  /** Such as `GET /orders/:id`. */
  route: string;
  params?: Values;
  query?: Values;
  headers?: Values;
  body?: unknown;
}

export interface RouteScenario {
  args?: Values;
  earlier?: RouteRequest[];
  request: RouteRequest;
}

/** The arguments up to the first that is left out. */
export function inOrder<T>(parameters: string[], given: Record<string, T>): T[] {
  const gap = parameters.findIndex((name) => !Object.hasOwn(given, name));
  return parameters.slice(0, gap === -1 ? undefined : gap).map((name) => given[name]!);
}

/** A parameter in a route's path, with its name. */
export const ROUTE_PARAMETER = /[:*](\w+)(?:\([^)]*\))?\??/g;
