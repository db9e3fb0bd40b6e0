import type { RouteDetails } from '../http/scenario.ts';

export const HONO = 'hono';

export interface HonoDetails extends RouteDetails {
  /** It has its own error handler, so it needs no app around it. */
  isWhole?: boolean;
}
