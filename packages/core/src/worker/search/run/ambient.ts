import { vi } from '../../../host/worker/vitest.ts';
import { CONSOLE_METHODS, DEFAULT_RANDOM, FIXED_NOW } from '../../../shared/fixtures.ts';
import type { Program } from '../../../shared/program.ts';
import { Random } from '../../../shared/random.ts';
import type { AmbientUsage } from '../../../shared/recording.ts';
import { watchErrors } from '../../runtime/crashes.ts';
import { runtime } from '../../runtime/probe.ts';
import { RUN } from '../tuning.ts';
import { seedEntropy } from './entropy.ts';

const ZONED_METHOD = /^([gs]et(?!UTC|Time$)|to(Locale|Date|Time|String))/;
const TIMER_STARTERS = ['setTimeout', 'setInterval', 'setImmediate'] as const;

export function noUsage(): AmbientUsage {
  return {
    clock: false,
    timers: false,
    dates: false,
    random: false,
    draws: 0,
    env: new Set(),
    mockTargets: new Set(),
    logs: new Set(),
    isLazy: false,
  };
}

/** Stands in for the clock, randomness, the environment and the console during a search, and notes their use. */
export class Ambient {
  usage = noUsage();
  logs: unknown[][][] = CONSOLE_METHODS.map(() => []);
  /** Some module reads the clock or a random number while it loads. */
  variesByLoad = false;
  #program: Program | undefined;
  /** What module-level code gets. It differs between loads, so that whatever depends on it shows as unstable. */
  #loadRandom = new Random(0);
  #loadOffset = 0;
  readonly #undo: (() => void)[] = [];

  constructor(envNames: string[]) {
    vi.useFakeTimers({
      now: FIXED_NOW,
      shouldAdvanceTime: false,
      toFake: [...TIMER_STARTERS, 'clearTimeout', 'clearInterval', 'clearImmediate'],
    });
    for (const name of TIMER_STARTERS) {
      this.#replace(
        globalThis,
        name,
        new Proxy(globalThis[name], {
          apply: (start, self, args) => ((this.usage.timers = true), Reflect.apply(start, self, args) as never),
        }),
      );
    }
    const now = (): number => {
      if (runtime.isLoading) return FIXED_NOW + this.#noteLoad(this.#loadOffset);
      this.usage.clock = true;
      return this.usage.timers ? vi.getMockedSystemTime()!.getTime() : FIXED_NOW;
    };
    this.#replace(Date, 'now', now);
    this.#replace(performance, 'now', () => now() - FIXED_NOW);
    const FakeDate: DateConstructor = new Proxy(Date, {
      construct: (target, args, newTarget) => {
        this.usage.dates ||= args.length > 1 || (typeof args[0] === 'string' && !args[0].endsWith('Z'));
        return Reflect.construct(target, args.length > 0 ? args : [now()], newTarget === FakeDate ? target : newTarget);
      },
    });
    this.#replace(Date.prototype as { constructor: unknown }, 'constructor', FakeDate);
    this.#replace(globalThis, 'Date', FakeDate);
    this.#replace(Math, 'random', () => {
      if (runtime.isLoading) return this.#noteLoad(this.#loadRandom.fraction());
      this.usage.random = true;
      return this.#program?.random ?? DEFAULT_RANDOM;
    });
    CONSOLE_METHODS.forEach((method, index) =>
      this.#replace(console, method, (...args: unknown[]) => {
        this.usage.logs.add(method);
        if (this.logs[index]!.length < RUN.recordedCalls) this.logs[index]!.push(args);
      }),
    );

    // Capturing a stack costs more than most calls, and no test asserts one.
    this.#replace(Error, 'stackTraceLimit', 0);

    const noteDates = <T extends object>(original: T): T =>
      new Proxy(original, {
        apply: (target, self, args) => ((this.usage.dates = true), Reflect.apply(target as () => unknown, self, args)),
        construct: (target, args) => ((this.usage.dates = true), Reflect.construct(target as new () => object, args)),
      });
    const zoned = Date.prototype as unknown as Record<string, object>;
    for (const name of Object.getOwnPropertyNames(zoned))
      if (ZONED_METHOD.test(name)) this.#replace(zoned, name, noteDates(zoned[name]!));
    this.#replace(Date, 'parse', noteDates(Date.parse));
    this.#replace(Intl, 'DateTimeFormat', noteDates(Intl.DateTimeFormat));

    this.#undo.push(
      watchErrors(),
      seedEntropy(() => void this.usage.draws++),
    );

    const watched = new Set(envNames);
    const read = (env: NodeJS.ProcessEnv, name: string): string | undefined => {
      if (!watched.has(name) || runtime.isLoading) return env[name];
      this.usage.env.add(name);
      return this.#program?.env?.[name] ?? env[name];
    };
    this.#realEnv = process.env;
    this.#replace(process, 'env', new Proxy({ ...process.env }, { get: read }));
  }

  readonly #realEnv: NodeJS.ProcessEnv;

  set zone(zone: string) {
    if (this.#realEnv.TZ !== zone) this.#realEnv.TZ = zone;
  }

  beginLoad(variant: number): void {
    this.#loadRandom = new Random(variant);
    this.#loadOffset = variant * 1_234_567_891;
    // Timers that a module starts while it loads are cleared before the next run.
    this.usage = { ...noUsage(), timers: true };
  }

  begin(program: Program): void {
    if (this.usage.timers) {
      vi.clearAllTimers();
      vi.setSystemTime(FIXED_NOW);
    }
    this.#program = program;
    this.usage = noUsage();
    if (this.logs.some((calls) => calls.length > 0)) this.logs = CONSOLE_METHODS.map(() => []);
  }

  restore(): void {
    for (const undo of this.#undo.toReversed()) undo();
    vi.useRealTimers();
  }

  #noteLoad(value: number): number {
    this.variesByLoad = true;
    return value;
  }

  #replace<Owner extends object, Key extends keyof Owner>(owner: Owner, key: Key, value: Owner[Key]): void {
    const original = owner[key];
    owner[key] = value;
    this.#undo.push(() => (owner[key] = original));
  }
}
