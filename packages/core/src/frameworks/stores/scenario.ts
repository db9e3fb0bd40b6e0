import type { NamedValues } from '../../shared/scenarios.ts';

export const STORES = 'stores';

/** For an action of a store such as zustand's, a thunk, or an endpoint of RTK Query. */
export interface StoreScenario {
  args: NamedValues;
  state?: NamedValues;
  /** What the server answers an endpoint. */
  body?: unknown;
}

export interface StoreDetails {
  /** From a store's state to the action, or an endpoint's name. */
  path: string[];
}

/** A browser resolves a relative address against its page, and Node has no page. */
export function requestClass(typed: (text: string) => string): string {
  return `class extends Request { constructor(url${typed(': string')}, init${typed('?: RequestInit')}) { super(new URL(url, 'http://localhost'), init); } }`;
}

/** The options of a store that holds just one API. */
export function storeOptionsFor(api: string): string {
  return `{ reducer: { [${api}.reducerPath]: ${api}.reducer }, middleware: (defaults) => defaults().concat(${api}.middleware) }`;
}
