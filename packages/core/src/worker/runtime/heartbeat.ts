import fs from 'node:fs';
import { ACTIVITIES, HEARTBEAT_BYTES, HEARTBEAT_FD, type Activity } from '../../shared/jobs/protocol.ts';

const { writeSync } = fs;
const record = new Int32Array(HEARTBEAT_BYTES / 4);

/** Tells the engine what runs now, and how long it may take before the worker counts as stuck. */
export function heartbeat(kind: Activity['kind'], id: number, limitMs: number): void {
  record[0]!++;
  record[1] = ACTIVITIES.indexOf(kind);
  record[2] = id;
  record[3] = limitMs;
  writeSync(HEARTBEAT_FD, record, 0, HEARTBEAT_BYTES, 0);
}
