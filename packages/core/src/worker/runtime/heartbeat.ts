import fs from 'node:fs';
import { ACTIVITIES, HEARTBEAT_BYTES, HEARTBEAT_FD, type Activity } from '../../shared/jobs/protocol.ts';

const MEMORY_EVERY_SECONDS = 0.05;

const { writeSync } = fs;
const { uptime } = process;
const { rss } = process.memoryUsage;
const record = new Int32Array(HEARTBEAT_BYTES / 4);
let measuredAt = -Infinity;

/** Tells the engine what runs now, how long it may take before the worker counts as stuck, and the memory in use. */
export function heartbeat(kind: Activity['kind'], id: number, limitMs: number): void {
  record[0]!++;
  record[1] = ACTIVITIES.indexOf(kind);
  record[2] = id;
  record[3] = limitMs;
  const now = uptime();
  if (now - measuredAt > MEMORY_EVERY_SECONDS) [record[4], measuredAt] = [rss() / 1024, now];
  writeSync(HEARTBEAT_FD, record, 0, HEARTBEAT_BYTES, 0);
}
