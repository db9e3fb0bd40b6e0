import fs from 'node:fs';
import { ACTIVITIES, PULSE_BYTES, PULSE_FD, type Activity } from '../protocol.ts';

const { writeSync } = fs;
const record = new Int32Array(PULSE_BYTES / 4);

/** Tells the engine what runs now, and how long it may take before the worker counts as stuck. */
export function pulse(kind: Activity['kind'], id: number, limitMs: number): void {
  record[0]!++;
  record[1] = ACTIVITIES.indexOf(kind);
  record[2] = id;
  record[3] = limitMs;
  writeSync(PULSE_FD, record, 0, PULSE_BYTES, 0);
}
