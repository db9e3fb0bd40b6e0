import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pidusage from 'pidusage';
import { ACTIVITIES, HEARTBEAT_BYTES, type Activity } from '../../shared/jobs/protocol.ts';

const POLL_MS = 100;
const START_LIMIT_MS = 30_000;
const MAX_SLOWDOWN = 10;
/** Linux tells a process's usage in a file. Elsewhere, each sample costs a run of `ps` or PowerShell. */
const POLLS_PER_SAMPLE = process.platform === 'linux' ? 1 : 15;

export type Overrun = 'time' | 'memory';

export interface Sampler {
  /** How many polls must pass in silence before each sample. */
  polls: number;
  /** CPU time in milliseconds, and resident memory in bytes. */
  usageOf(pid: number): Promise<{ ctime: number; memory: number }>;
}

/** Watches a worker from outside, since code that blocks its thread cannot be stopped from within. */
export class Watchdog {
  readonly fd: number;
  readonly #record = new Int32Array(HEARTBEAT_BYTES / 4);
  readonly #sampler: Sampler;

  constructor(sampler: Sampler = { polls: POLLS_PER_SAMPLE, usageOf: (pid) => pidusage(pid) }) {
    this.#sampler = sampler;
    // It has no folder of its own, which Windows would not remove while the file is open.
    const path = join(tmpdir(), `testwright-heartbeat-${randomUUID()}`);
    this.fd = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  get activity(): Activity {
    readSync(this.fd, this.#record, 0, HEARTBEAT_BYTES, 0);
    return { kind: ACTIVITIES[this.#record[1]!] ?? 'other', id: this.#record[2]! };
  }

  /**
   * Calls `onOverrun` when the heartbeat stops or memory passes the cap, until the returned function is called. The
   * heartbeat tells the worker's memory, so only a silent worker is sampled.
   */
  watch(pid: number, memoryBytes: number, onOverrun: (overrun: Overrun) => void): () => void {
    let lastCount = -1;
    let silence = newSilence();
    let isSampling = false;
    let isWatching = true;

    const sample = async (during: Silence): Promise<void> => {
      isSampling = true;
      const usage = await this.#sampler.usageOf(pid).catch(() => undefined);
      isSampling = false;
      const sinceMs = (during.polls - during.sampledAt) * POLL_MS;
      during.sampledAt = during.polls;
      const cpuMs = usage ? usage.ctime - (during.cpuMs ?? usage.ctime) : 0;
      during.asleepMs = cpuMs > 0 ? 0 : during.asleepMs + sinceMs;
      during.spinningMs += cpuMs;
      during.cpuMs = usage?.ctime;
      if (isWatching && usage && usage.memory > memoryBytes) onOverrun('memory');
    };

    const timer = setInterval(() => {
      readSync(this.fd, this.#record, 0, HEARTBEAT_BYTES, 0);
      const [count = 0, , , limitMs, residentKib = 0] = this.#record;
      // The heap has a cap of its own; this one catches buffers.
      if (residentKib * 1024 > memoryBytes) return onOverrun('memory');
      if (count === lastCount) silence.polls++;
      else silence = newSilence();
      lastCount = count;
      // On a busy machine a healthy worker waits for a core, so what counts is time spent spinning or time spent asleep.
      const spentMs = Math.max(silence.spinningMs, silence.asleepMs, (silence.polls * POLL_MS) / MAX_SLOWDOWN);
      if (spentMs > (limitMs || START_LIMIT_MS)) return onOverrun('time');
      if (!isSampling && silence.polls - silence.sampledAt >= this.#sampler.polls) void sample(silence);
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

/** The time since the last heartbeat. Polls are counted, not timed: while this process is busy, the worker may well be waiting for it. */
interface Silence {
  polls: number;
  /** The poll, and the worker's CPU time, at the last sample. */
  sampledAt: number;
  cpuMs?: number;
  spinningMs: number;
  asleepMs: number;
}

function newSilence(): Silence {
  return { polls: 0, sampledAt: 0, spinningMs: 0, asleepMs: 0 };
}
