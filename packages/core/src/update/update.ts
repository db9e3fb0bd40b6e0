import type { Context, Request } from '../engine/session.ts';
import type { UpdateReport } from './report.ts';

export type UpdateRequest = Request;

export async function update(_context: Context, _request: UpdateRequest): Promise<UpdateReport> {
  throw new Error('PLACEHOLDER');
}
