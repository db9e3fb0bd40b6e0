import { vi } from '../../../host/worker/vitest.ts';
import type { Vocabulary } from '../../../shared/facts.ts';
import { CONSOLE_METHODS, DEFAULT_RANDOM, FIXED_NOW } from '../../../shared/fixtures.ts';
import { CLOCK, LOCALE, RANDOM, type Stubs } from '../../../shared/outside-inputs.ts';
import type { Program } from '../../../shared/program.ts';
import { Random } from '../../../shared/random.ts';
import type { AmbientUsage } from '../../../shared/recording.ts';
import { watchErrors } from '../../runtime/crashes.ts';
import { RealDate, ZONED_METHOD } from '../../runtime/outside/globals.ts';
import { projectFilesOnStack, readWith, type Origin } from '../../runtime/outside/reader.ts';
import { isFixed, resetVariable, takeWrites } from '../../runtime/outside/variables.ts';
import { runtime } from '../../runtime/probe.ts';
import { RUN } from '../tuning.ts';
import { seedEntropy } from './entropy.ts';
import { Surroundings } from './surroundings.ts';

const TIMER_STARTERS = ['setTimeout', 'setInterval', 'setImmediate'] as const;

function noUsage(stubsAtImport: Stubs): AmbientUsage {
  return {
    clock: false,
    timers: false,
    dates: false,
    random: false,
    draws: 0,
    locale: false,
    env: new Set(),
    stubs: new Map(),
    stubsAtImport,
    mockTargets: new Set(),
    logs: new Set(),
    isLazy: false,
  };
}

/** The runner's own work can fall within a run that awaits, by chance. */
function isStray({ by }: Origin): boolean {
  return by === 'runner' && projectFilesOnStack().length === 0;
}

/** Stands in for the clock, randomness, the environment and the console during a search, and notes their use. */
export class Ambient {
  readonly surroundings: Surroundings;
  usage: AmbientUsage;
  /** In place of the default one. */
  locale: string | undefined;
  logs: unknown[][][] = CONSOLE_METHODS.map(() => []);
  /** The arguments that each mock target got during the latest load. */
  callsAtLoad = new Map<number, unknown[][]>();
  /** Some package reads the clock or a random number while it loads. */
  variesByLoad = false;
  #program: Program | undefined;
  /** What a package gets while it loads. It differs between loads, so that whatever depends on it shows as unstable. */
  #loadRandom = new Random(0);
  #loadOffset = 0;
  readonly #undo: (() => void)[] = [];

  readonly #drawers = new Set<string | undefined>();
  #isAfterLoad = true;

  constructor(vocabulary: Vocabulary) {
    this.surroundings = new Surroundings(vocabulary);
    this.usage = noUsage(this.surroundings.atImport);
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
    const { now } = RealDate;
    this.#replace(performance, 'now', () => (runtime.isLoading ? this.#noteLoad(this.#loadOffset) : now() - FIXED_NOW));
    const FakeDate: DateConstructor = new Proxy(RealDate, {
      construct: (target, args, newTarget) => {
        this.usage.dates ||= args.length > 1 || (typeof args[0] === 'string' && !args[0].endsWith('Z'));
        return Reflect.construct(target, args.length > 0 ? args : [now()], newTarget === FakeDate ? target : newTarget);
      },
      apply: (target) => String(new target(now())),
    });
    this.#replace(Date.prototype as { constructor: unknown }, 'constructor', FakeDate);
    this.#replace(globalThis, 'Date', FakeDate);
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
    this.#undo.push(readWith((input, usual, origin) => this.#read(input, usual, origin)));
  }

  set zone(zone: string) {
    if (!isFixed('TZ')) resetVariable('TZ', zone);
  }

  beginLoad(variant: number): void {
    this.callsAtLoad = new Map();
    this.#loadRandom = new Random(variant);
    this.#loadOffset = variant * 1_234_567_891;
    // Timers that a module starts while it loads are cleared before the next run.
    this.usage = { ...noUsage(this.surroundings.atImport), timers: true };
    this.#forgetRun();
    this.#isAfterLoad = true;
  }

  begin(program: Program): void {
    if (this.usage.timers) {
      vi.clearAllTimers();
      vi.setSystemTime(FIXED_NOW);
    }
    this.#program = program;
    this.usage = noUsage(this.surroundings.atImport);
    this.#forgetRun();
  }

  /** What a module wrote to the variables while it loaded stays, and what a run wrote does not. */
  #forgetRun(): void {
    for (const [name, value] of takeWrites()) if (!this.#isAfterLoad) resetVariable(name, value);
    this.#isAfterLoad = false;
    if (this.logs.some((calls) => calls.length > 0)) this.logs = CONSOLE_METHODS.map(() => []);
  }

  restore(): void {
    for (const undo of this.#undo.toReversed()) undo();
    vi.useRealTimers();
  }

  #read(input: string, usual: unknown, origin: () => Origin): unknown {
    const { isLoading } = runtime;
    if (input === LOCALE) return ((this.usage.locale = true), this.locale ?? usual);
    if (input !== CLOCK && input !== RANDOM)
      return this.surroundings.read(input, usual, origin, this.usage, isLoading ? undefined : this.#program);
    if (isLoading) {
      const { by, file, loading } = origin();
      if (by === 'runner') return input === CLOCK ? FIXED_NOW : usual;
      // A package is not loaded again, so it gets what a test file would give it. Its later draws differ, as it may wait for that.
      if (by === 'loading package' && (input === CLOCK || !this.#drawers.has(loading)))
        return input === CLOCK ? FIXED_NOW : (this.#drawers.add(loading), DEFAULT_RANDOM);
      // A package that a module calls draws for the sake of ids, which a fixed number would make collide.
      if (file === undefined || (input === RANDOM && by === 'package'))
        return this.#noteLoad(input === CLOCK ? FIXED_NOW + this.#loadOffset : this.#loadRandom.fraction());
      this.surroundings.noteAtImport(input, undefined);
      return input === CLOCK ? FIXED_NOW : DEFAULT_RANDOM;
    }
    if (input === RANDOM) {
      this.usage.random ||= !isStray(origin());
      return this.#program?.random ?? DEFAULT_RANDOM;
    }
    this.usage.clock ||= !isStray(origin());
    return this.usage.timers ? vi.getMockedSystemTime()!.getTime() : FIXED_NOW;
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
