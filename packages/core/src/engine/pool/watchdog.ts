import { closeSync, mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pidusage from 'pidusage';
import { ACTIVITIES, HEARTBEAT_BYTES, type Activity } from '../../shared/jobs/protocol.ts';

const POLL_MS = 100;
const START_LIMIT_MS = 30_000;
const MAX_SLOWDOWN = 10;

export type Overrun = 'time' | 'memory';

/** Watches a worker from outside, since code that blocks its thread cannot be stopped from within. */
export class Watchdog {
  readonly fd: number;
  readonly #record = new Int32Array(HEARTBEAT_BYTES / 4);

  constructor() {
    const folder = mkdtempSync(join(tmpdir(), 'testwright-'));
    this.fd = openSync(join(folder, 'heartbeat'), 'w+');
    rmSync(folder, { recursive: true });
  }

  get activity(): Activity {
    readSync(this.fd, this.#record, 0, HEARTBEAT_BYTES, 0);
    return { kind: ACTIVITIES[this.#record[1]!] ?? 'other', id: this.#record[2]! };
  }

  /** Calls `onOverrun` when the heartbeat stops or memory passes the cap, until the returned function is called. */
  watch(pid: number, memoryBytes: number, onOverrun: (overrun: Overrun) => void): () => void {
    let lastCount = -1;
    // Polls are counted, not timed: while this process is busy, the worker may well be waiting for it.
    let [silentPolls, idlePolls] = [0, 0];
    let cpuMs: number | undefined;
    let silentCpuMs = 0;
    let isWatching = true;
    const timer = setInterval(() => {
      readSync(this.fd, this.#record, 0, HEARTBEAT_BYTES, 0);
      if (this.#record[0] === lastCount) [silentPolls, idlePolls] = [silentPolls + 1, idlePolls + 1];
      else silentPolls = idlePolls = silentCpuMs = 0;
      lastCount = this.#record[0]!;
      // On a busy machine a healthy worker waits for a core, so what counts is time spent spinning or time spent asleep.
      const spentMs = Math.max(silentCpuMs, idlePolls * POLL_MS, (silentPolls * POLL_MS) / MAX_SLOWDOWN);
      if (spentMs > (this.#record[3] || START_LIMIT_MS)) return onOverrun('time');
      pidusage(pid, (error, usage) => {
        if (error || !isWatching) return;
        if (usage.ctime !== cpuMs) idlePolls = 0;
        silentCpuMs += usage.ctime - (cpuMs ?? usage.ctime);
        cpuMs = usage.ctime;
        // The heap has a cap of its own; this one catches buffers.
        if (usage.memory > memoryBytes) onOverrun('memory');
      });
    }, POLL_MS);
    return () => {
      isWatching = false;
      clearInterval(timer);
    };
  }

  close(): void {
    closeSync(this.fd);
  }
}
