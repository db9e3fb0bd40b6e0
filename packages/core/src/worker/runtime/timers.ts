import { real } from '../../host/worker/vitest.ts';

interface Frames {
  requestAnimationFrame(callback: unknown): number;
  cancelAnimationFrame(frame: number): void;
}

/** The real timers that tests have started. */
export class Timers {
  readonly #started = new Map<NodeJS.Timeout, { dueAt: number; fire?: () => void }>();
  readonly #frames: number[] = [];
  #skippedMs = 0;

  watch(): void {
    for (const name of ['setTimeout', 'setInterval'] as const) {
      globalThis[name] = new Proxy(globalThis[name], {
        apply: (target, self, args: [(...rest: unknown[]) => void, number?, ...unknown[]]) => {
          const timer = Reflect.apply(target, self, args) as NodeJS.Timeout;
          const [callback, ms, ...rest] = args;
          const fire = name === 'setTimeout' ? () => callback.apply(timer, rest) : undefined;
          this.#started.set(timer, { dueAt: this.#now() + (Number(ms) || 0), fire });
          return timer;
        },
      }) as never;
    }
    const { requestAnimationFrame } = globalThis as Partial<Frames>;
    if (requestAnimationFrame)
      Reflect.set(globalThis, 'requestAnimationFrame', (callback: unknown): number => {
        const frame = requestAnimationFrame(callback);
        this.#frames.push(frame);
        return frame;
      });
  }

  /** Fires the next timeout now, if it is due within `withinMs`. Gives the time skipped, or nothing if it must be waited for. */
  skipAhead(withinMs: number): number | undefined {
    const pending = [...this.#started].filter(([timer]) => !(timer as { _destroyed?: boolean })._destroyed);
    const [timer, next] = pending.sort(([, a], [, b]) => a.dueAt - b.dueAt)[0] ?? [];
    if (!next?.fire) return undefined;
    const ms = Math.max(0, next.dueAt - this.#now());
    if (ms > withinMs) return withinMs;
    this.#skippedMs += ms;
    real.clearTimeout(timer);
    next.fire();
    return ms;
  }

  clear(): void {
    // jsdom never starts its frame timer again while it believes that a frame is pending.
    for (const frame of this.#frames.splice(0)) (globalThis as Partial<Frames>).cancelAnimationFrame?.(frame);
    for (const timer of this.#started.keys()) real.clearTimeout(timer);
    this.#started.clear();
  }

  #now(): number {
    return real.now() + this.#skippedMs;
  }
}
