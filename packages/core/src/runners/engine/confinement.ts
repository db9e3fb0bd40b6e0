// What every runner's final run has in common.
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunnerFault } from '../../engine/seams/test-runner.ts';
import type { Settings } from '../../shared/config/schema.ts';
import type { ProofEvent } from '../../shared/jobs/proof-protocol.ts';
import { CONFINING_FLAGS } from '../../shared/jobs/protocol.ts';

export const LIMIT_MS = 120_000;
export const OUT_OF_LIMITS = 'it ran out of time or memory';

export function makeScratch(): string {
  return realpathSync.native(mkdtempSync(join(tmpdir(), 'testwright-proof-')));
}

export function confiningFlags({ allowAddons, workerMemory }: Settings, extraMiB = 0): string[] {
  return [
    ...CONFINING_FLAGS,
    `--max-old-space-size=${workerMemory + extraMiB}`,
    ...(allowAddons ? ['--allow-addons'] : []),
  ];
}

export function scrubbedEnv(scratch: string): NodeJS.ProcessEnv {
  const { PATH, SystemRoot } = process.env;
  return { PATH, SystemRoot, TMPDIR: scratch, TEMP: scratch, NODE_ENV: 'test', NO_COLOR: '1' };
}

/** A run that reports nothing has not passed. */
export function faultsIn(events: ProofEvent[], otherwise = 'no test ran'): RunnerFault[] {
  if (events.length === 0) return [{ message: otherwise }];
  return events.flatMap(({ titles, failure }) => (failure === undefined ? [] : [{ titles, message: failure }]));
}
