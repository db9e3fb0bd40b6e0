import type { ErrorCode } from './errors.ts';
import type { DraftChange } from './reports/drafts.ts';
import type { EngineEvent } from './reports/generate.ts';

/** Set in the engine's process, where the project's config is loaded again and the plugin must stay idle. */
export const INNER_RUN_VARIABLE = 'TESTWRIGHT_INNER';

export type ToEngine =
  | { type: 'run'; id: number; command: string; request: unknown }
  | { type: 'cancel'; id: number }
  | { type: 'move'; root: string; env: NodeJS.ProcessEnv };

export type FromEngine = { id: number } & (
  | { type: 'event'; event: EngineEvent }
  | { type: 'drafts'; changes: DraftChange[] }
  | { type: 'done'; report: unknown }
  | { type: 'failed'; code?: ErrorCode; message: string }
);
