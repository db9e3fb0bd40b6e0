export type NamedValues = Record<string, unknown>;

/** Something that a user does. `pick` chooses among whatever the screen offers at that moment. */
export interface Gesture {
  pick?: number;
  text?: string;
  ms?: number;
}

export interface ComponentScenario {
  props: NamedValues;
  gestures: Gesture[];
  /** Props for a second render. */
  nextProps?: NamedValues;
  /** Look before the promises of the last step have settled. */
  isEarly?: boolean;
  unmounts?: boolean;
}

/** A call of a function that the hook returns, new arguments for the hook, or time passing. */
export interface HookMove {
  member?: string | number | null;
  args?: NamedValues;
  nextArgs?: NamedValues;
  ms?: number;
}

export interface HookScenario {
  args: NamedValues;
  moves: HookMove[];
  /** The props of the provider around it. */
  provider?: NamedValues;
  isEarly?: boolean;
  unmounts?: boolean;
}

export interface RouteRequest {
  /** Such as `GET /orders/:id`. */
  route: string;
  params?: NamedValues;
  query?: NamedValues;
  headers?: NamedValues;
  body?: unknown;
}

export interface RouteScenario {
  args?: NamedValues;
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
