import type { NamedValues } from '../../shared/scenarios.ts';

export const EXPRESS = 'express';

/** A parameter in a route's path, with its name. */
export const ROUTE_PARAMETER = /[:*](\w+)(?:\([^)]*\))?\??/g;

export interface RouteRequest {
  /** Such as `GET /orders/:id`. */
  route: string;
  params?: NamedValues;
  query?: NamedValues;
  headers?: NamedValues;
  body?: unknown;
}

export interface RouteScenario {
  /** For the function that makes the router or the app. */
  args?: NamedValues;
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
