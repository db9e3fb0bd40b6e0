// What the servers' frameworks share: a scenario is a request to one route.
import type { NamedValues } from '../../shared/scenarios.ts';

/** A parameter in a route's path, with its name. */
export const ROUTE_PARAMETER = /[:*](\w+)(?:\([^)]*\)|\{[^}]*\})?\??/g;

export interface RouteRequest {
  /** Such as `GET /orders/:id`. */
  route: string;
  params?: NamedValues;
  query?: NamedValues;
  headers?: NamedValues;
  body?: unknown;
}

export interface RouteScenario {
  /** For the function that makes the router, the app or the handler. */
  args?: NamedValues;
  /** What the rest of the application supplies, by the framework's own name for each part. */
  given?: Record<string, NamedValues | undefined>;
  earlier?: RouteRequest[];
  request: RouteRequest;
}

/** A request as it went out. A run's trace is a list of these. */
export interface SentRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: unknown;
}

/** What a test could assert: the response, or else the error that is left for the application's handler, with any status set for it. */
export type RouteOutcome =
  | { status: number; body?: unknown; text?: string; headers: Record<string, unknown> }
  | { error: unknown; status?: number };
