import type { ErrorCode } from '../errors.ts';
import type { EngineEvent } from '../report.ts';

export type ToEngine = { type: 'run'; id: number; command: string; request: unknown } | { type: 'cancel'; id: number };

export type FromEngine = { id: number } & (
  | { type: 'event'; event: EngineEvent }
  | { type: 'done'; report: unknown }
  | { type: 'failed'; code?: ErrorCode; message: string }
);
