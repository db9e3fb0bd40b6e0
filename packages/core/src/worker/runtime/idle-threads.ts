// A thread cannot be confined. Yet loggers and pools start one on import, and most tests never wait for it.
import { EventEmitter } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { PassThrough } from 'node:stream';
import workerThreads from 'node:worker_threads';
import { noteTouch } from './guards/touches.ts';

let isAllowed = false;
let hasStarted = false;

/** A thread that has yet to get its first turn. */
class IdleThread extends EventEmitter {
  readonly threadId = 1;
  readonly stdin = null;
  readonly stdout = new PassThrough();
  readonly stderr = new PassThrough();

  postMessage(): void {}
  ref(): void {}
  unref(): void {}

  async terminate(): Promise<number> {
    this.emit('exit', 1);
    return 1;
  }
}

/** Call after the guards, and before any package takes hold of the class. */
export function offerIdleThreads(): void {
  workerThreads.Worker = new Proxy(workerThreads.Worker, {
    construct(guarded, args, newTarget) {
      if (!isAllowed) return Reflect.construct(guarded, args, newTarget);
      noteTouch();
      hasStarted = true;
      return new IdleThread();
    },
  });
  syncBuiltinESMExports();
}

/** Runs hand-written tests, which get a thread that never runs in place of a refusal. */
export async function withIdleThreads<T>(work: () => Promise<T>): Promise<T> {
  isAllowed = true;
  try {
    return await work();
  } finally {
    isAllowed = hasStarted = false;
  }
}

/** If so, a failure may be for want of that thread. */
export function hasIdleThread(): boolean {
  return hasStarted;
}
