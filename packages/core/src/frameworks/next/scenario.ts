export const NEXT = 'next';

/** A request to a route handler or to middleware. */
export interface HandlerScenario {
  path: string;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  cookies?: Record<string, string>;
  body?: unknown;
  params?: Record<string, unknown>;
}

export interface HandlerDetails {
  method: string;
  takesRequest: boolean;
  /** Since Next.js 15 they come in a promise. */
  awaitsParams: boolean;
}

export interface HandlerRequest {
  url: string;
  headers: Record<string, string>;
}

/** What the test repeats. */
export function requestOf({ path, query, headers, cookies = {} }: HandlerScenario): HandlerRequest {
  const cookie = Object.entries(cookies)
    .map((pair) => pair.join('='))
    .join('; ');
  const search = String(new URLSearchParams(query));
  return {
    url: `http://localhost${path}${search && `?${search}`}`,
    headers: { ...headers, ...(cookie && { cookie }) },
  };
}
