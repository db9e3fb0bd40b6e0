export const HONO = 'hono';

export interface HonoDetails {
  /** It has its own error handler, so it needs no app around it. */
  isWhole?: boolean;
}
