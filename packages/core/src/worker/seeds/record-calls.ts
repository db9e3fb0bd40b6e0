import { types } from 'node:util';
import { loadedModules } from '../../host/worker/modules.ts';
import { vi } from '../../host/worker/vitest.ts';
import type { Subject } from '../../shared/facts.ts';
import { FIXED_NOW } from '../../shared/fixtures.ts';
import type { RecordCallsInput } from '../../shared/jobs/seeds.ts';
import { get, relatedSteps, variable, type Expr, type Program, type Step } from '../../shared/program.ts';
import { Random } from '../../shared/random.ts';
import { PATIENT } from '../mutation/baseline.ts';
import { withCommonJs } from '../runtime/commonjs.ts';
import type { Driver } from '../runtime/driver.ts';
import { isFixed } from '../runtime/outside/variables.ts';
import { Suite } from '../runtime/suite.ts';
import { LIMITS } from '../search/tuning.ts';
import { ExpressionWriter, stateOf } from './expressions.ts';

const MAX_CALLS_PER_TEST = 40;

type Owner = Record<string, unknown>;
type Callable = (...args: unknown[]) => unknown;

/** Runs hand-written tests, and gives each call that a passing one makes of a subject, with the calls that led up to it. */
export function recordCalls(driver: Driver, input: RecordCallsInput): Promise<Program[]> {
  // A local date would give this machine's zone away, and lead to other tests on another.
  return driver.withVariables(isFixed('TZ') ? {} : { TZ: 'UTC' }, () => record(driver, input));
}

function record(driver: Driver, input: RecordCallsInput): Promise<Program[]> {
  return withCommonJs({}, async () => {
    driver.forget([input.testFile]);
    const suite = await Suite.collect(driver, input.testFile);
    if (suite.loadFailure) return [];
    const programs: Program[] = [];
    let log = new CallLog(input.mockPaths);
    const undo = await intercept(driver, input.subjects, (...args) => log.record(...args));
    const { random } = Math;
    const deadly = input.fatal.filter(({ kind }) => kind === 'test').map(({ id }) => id);
    try {
      await suite.run(
        input.tests.filter((index) => !deadly.includes(index)),
        {
          limits: () => PATIENT,
          onStart() {
            log = new CallLog(input.mockPaths);
            // What is recorded decides which tests are written, so it must be the same on every run.
            const seeded = new Random(1);
            Math.random = () => seeded.fraction();
            if (!vi.isFakeTimers()) vi.setSystemTime(FIXED_NOW);
          },
          onEnd: ({ failure }) => void (failure || programs.push(...log.programs)),
        },
      );
    } finally {
      Math.random = random;
      for (const each of undo) each();
      driver.tidy();
    }
    return programs;
  });
}

type OnCall = (subject: Subject, index: number, self: unknown, args: unknown[], act: () => unknown) => unknown;

/** Puts a proxy in the place of each subject, and gives what undoes that. */
async function intercept(driver: Driver, subjects: Subject[], onCall: OnCall): Promise<(() => void)[]> {
  const placeOf = async (target: Expr): Promise<[Owner | undefined, string]> => {
    if (target.kind === 'import')
      return [await driver.importModule(target.of.from).catch(() => undefined), target.of.name];
    if (target.kind !== 'get') return [undefined, ''];
    const [owner, key] = await placeOf(target.items[0]!);
    return [owner?.[key] as Owner | undefined, target.key];
  };
  const undo: (() => void)[] = [];
  for (const [index, subject] of subjects.entries()) {
    const { use, titles, drive } = subject;
    const made = subjects.find((other) => other.use === 'new' && other.titles[0] === titles[0])?.target;
    const target = subject.target ?? (made && get(get(made, 'prototype'), titles.at(-1)!));
    if (!target || drive || (use !== 'call' && use !== 'new')) continue;
    const [owner, key] = await placeOf(target);
    const descriptor = owner && Object.getOwnPropertyDescriptor(owner, key);
    const original = descriptor?.configurable ? owner![key] : undefined;
    // Dependency injection finds a class's metadata by the class's identity.
    const isInjected = (Reflect as { getOwnMetadataKeys?(of: unknown): unknown[] }).getOwnMetadataKeys;
    if (typeof original !== 'function' || stateOf(original) || isInjected?.(original).length) continue;
    const proxy: Callable = new Proxy(original as Callable, {
      apply: (fn, self, args: unknown[]) => onCall(subject, index, self, args, () => Reflect.apply(fn, self, args)),
      construct: (fn, args: unknown[], newTarget) =>
        onCall(subject, index, undefined, args, () =>
          Reflect.construct(fn, args, newTarget === proxy ? fn : newTarget),
        ) as object,
    });
    Object.defineProperty(owner, key, { value: proxy, writable: true, configurable: true });
    undo.push(() => Object.defineProperty(owner, key, descriptor!));
  }
  return undo;
}

/** The calls of one test. */
class CallLog {
  readonly #steps: Step[] = [];
  readonly #writer = new ExpressionWriter();
  readonly #stubs: Record<number, Expr> = {};
  readonly #mockPaths: string[][];
  #isInCall = false;

  constructor(mockPaths: string[][]) {
    this.#mockPaths = mockPaths;
  }

  get programs(): Program[] {
    const stubs = Object.fromEntries(
      Object.entries(this.#stubs).filter(([, stub]) => stub.kind === 'function' && !stub.isUnused),
    );
    return this.#steps.flatMap((step, index): Program[] => {
      const steps = [...relatedSteps(this.#steps.slice(0, index), step.expr), step];
      return step.subject !== undefined && steps.length <= LIMITS.steps ? [{ steps, flavour: 'number', stubs }] : [];
    });
  }

  record(...[{ target, titles, use, receiver }, subject, self, args, act]: Parameters<OnCall>): unknown {
    if (this.#isInCall || this.#steps.length >= MAX_CALLS_PER_TEST) return act();
    this.#isInCall = true;
    try {
      const writer = this.#writer;
      // An instance that was made out of sight is made again from its fields.
      if (!target && !writer.known.has(self))
        this.#name(self, this.#add({ ...writer.write(self), slot: { name: titles[0]!, shape: receiver! } }));
      const callee = target ?? get(writer.known.get(self)!, titles.at(-1)!);
      const id = this.#add(
        { kind: use === 'new' ? 'new' : 'call', items: [callee, ...args.map((arg) => writer.write(arg))] },
        subject,
      );
      const result = act();
      const finish = (value?: unknown): void => {
        this.#noteReplies();
        const hasMethods =
          Object(value) === value &&
          !Array.isArray(value) &&
          (Object.getPrototypeOf(value) !== Object.prototype ||
            Object.values(value!).some((each) => typeof each === 'function'));
        if (hasMethods) this.#name(value, id);
      };
      if (types.isPromise(result)) result.then(finish, () => finish());
      else finish(result);
      return result;
    } finally {
      this.#isInCall = false;
    }
  }

  #add(expr: Expr, subject?: number): number {
    return this.#steps.push({ id: this.#steps.length, expr, subject }) - 1;
  }

  #name(value: unknown, step: number): void {
    if (!this.#writer.known.has(value)) this.#writer.known.set(value, variable(step));
  }

  #noteReplies(): void {
    const holders =
      this.#mockPaths.length > 0
        ? [
            ...loadedModules()
              .filter(({ isMock }) => isMock)
              .map(({ exports }) => exports),
            globalThis,
          ]
        : [];
    for (const [mockTarget, path] of this.#mockPaths.entries()) {
      // A mocked module throws when asked for what it lacks.
      const memberOf = (owner: unknown, key: string): unknown =>
        Object(owner) === owner && key in (owner as Owner) ? (owner as Owner)[key] : undefined;
      const mock = holders.map((holder) => path.reduce(memberOf, holder)).find(stateOf);
      if (mock) this.#stubs[mockTarget] ??= this.#writer.write(mock);
    }
    this.#writer.noteReplies();
  }
}
