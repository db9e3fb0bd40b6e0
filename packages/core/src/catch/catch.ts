import type { Context, Request } from '../engine/session.ts';
import type { CatchReport } from './report.ts';

export type CatchRequest = Request;

export async function catchRegressions(_context: Context, _request: CatchRequest): Promise<CatchReport> {
  throw new Error('PLACEHOLDER');
}
