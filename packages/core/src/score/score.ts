import type { Context, Request } from '../engine/session.ts';
import type { ScoreReport } from './report.ts';

export type ScoreRequest = Request;

export async function score(_context: Context, _request: ScoreRequest): Promise<ScoreReport> {
  throw new Error('PLACEHOLDER');
}
