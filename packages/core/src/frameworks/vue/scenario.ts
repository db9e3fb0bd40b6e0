import type { NamedValues } from '../../shared/scenarios.ts';
import type { ComponentScenario, DomDetails, DomTrace } from '../dom/scenario.ts';

export const VUE = 'vue';
export const TESTING_LIBRARY = '@testing-library/vue';
export const ROUTE_PARAMETER = /:(\w+)(\([^)]*\))?[*+?]?/g;

/** An address, as a route's pattern and what fills it. */
export interface Visit {
  path: string;
  params?: NamedValues;
  query?: NamedValues;
}

/** The state of the application around a subject. */
export interface AppScenario {
  route?: Visit;
  /** By the name of its definition, what to patch each store with. */
  stores?: Record<string, NamedValues>;
}

export interface VueComponentScenario extends ComponentScenario, AppScenario {
  slots?: Record<string, string>;
}

/** A call of a function that the composable returns, a write to one of its refs, a navigation, or time passing. */
export interface ComposableUpdate {
  call?: string | null;
  args?: NamedValues;
  /** Its one key is the member. */
  write?: NamedValues;
  route?: Visit;
  ms?: number;
}

export interface ComposableScenario extends AppScenario {
  args?: NamedValues;
  updates?: ComposableUpdate[];
  unmounts?: boolean;
}

/** What one of a `Drive`'s collaborators is for. */
export interface Role {
  /** `options` is the project's own function that makes the options of `render`. */
  is: 'pinia' | 'store' | 'router' | 'plugin' | 'plugins' | 'component' | 'options';
  name: string;
}

export interface VueDetails extends DomDetails {
  roles: Role[];
  /** It, or a component inside it, awaits in its set-up. */
  isAsync?: boolean;
  /** A composable that works only in a component's set-up. */
  isMounted?: boolean;
  /** A function whose result is only the router's, and whose outcome is the route. */
  navigates?: boolean;
  /** By `parameter` or `parameter.field`, the arguments that a composable takes as refs. */
  refs?: Record<string, 'ref' | 'computed'>;
}

export interface VueComponentTrace extends DomTrace {
  url?: string;
}

export interface ComposableTrace {
  url?: string;
  /** One for the call of the composable itself, and then one for each update. */
  steps: { url?: string; isAsync?: boolean; settles?: boolean }[];
  /** The members that are refs. The empty name stands for the result itself. */
  refs: string[];
  /** The result is an object of several members, each of which is asserted by itself. */
  hasMembers: boolean;
}

export function urlOf({ path, params = {}, query = {} }: Visit): string {
  const filled = path.replace(ROUTE_PARAMETER, (_, name: string) => encodeURIComponent(String(params[name])));
  const search = String(
    new URLSearchParams(Object.entries(query).map(([name, value]): [string, string] => [name, String(value)])),
  );
  return filled + (search && `?${search}`);
}
