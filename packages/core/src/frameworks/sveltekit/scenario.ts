import type { NamedValues } from '../../shared/scenarios.ts';

export const SVELTEKIT = 'sveltekit';
export const ORIGIN = 'http://localhost';
/** What the rest of the application answers, for a hook that lets the request through. */
export const RESOLVED_BODY = 'page';

/** What a `URL` is made from. */
export interface Address {
  /** With no such field, the route's own path. */
  pathname?: string;
  query?: NamedValues;
}

export interface HandlerScenario extends Address {
  /** The members of the event that need no building, such as `params`, `locals` and `cookies`. */
  event: NamedValues;
  form?: NamedValues;
  json?: unknown;
  headers?: NamedValues;
}

/** The `details` of a loader's, an action's, an endpoint's or a hook's `Drive`. */
export interface HandlerDetails {
  /** Such as `/article/[slug]`. */
  route: string;
  method: string;
  usesUrl: boolean;
  usesRequest: boolean;
  /** It takes `{ event, resolve }`, and not the event itself. */
  isHook: boolean;
  /** Its tests are JavaScript that the compiler checks. */
  isChecked: boolean;
}

/** The request as it was built. */
export interface HandlerTrace {
  url: string;
  headers: Record<string, string>;
  form?: Record<string, string>;
  isAsync: boolean;
}

export function asStrings(values: NamedValues = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, String(value)]));
}

export function urlOf({ pathname, query }: Address, route: string, params: NamedValues = {}): URL {
  const filled = route.replace(/\[+(?:\.{3})?(\w+)(?:=\w+)?\]+/g, (_, name: string) =>
    encodeURIComponent(String(params[name] ?? name)),
  );
  const url = new URL(ORIGIN + (pathname ?? filled));
  url.search = String(new URLSearchParams(asStrings(query)));
  return url;
}
