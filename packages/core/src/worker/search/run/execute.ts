import { Readable } from 'node:stream';
import { runInThisContext } from 'node:vm';
import { nextTurn, vi } from '../../../host/worker/vitest.ts';
import type { MockTarget } from '../../../shared/facts.ts';
import { CONSOLE_METHODS, FIXED_NOW, STUB_HOOK } from '../../../shared/fixtures.ts';
import { codeOf } from '../../../shared/print/mock-helpers.ts';
import { hasNode, type Program, type Step } from '../../../shared/program.ts';
import type { Handling, Observable } from '../../../shared/recording.ts';
import { clearBody } from '../../runtime/driver.ts';
import { beStrict, takeAttempt } from '../../runtime/guards/attempts.ts';
import { watchTouches } from '../../runtime/guards/touches.ts';
import { guardPrototypes } from '../../runtime/pollution.ts';
import { noteOverflow, runtime } from '../../runtime/probe.ts';
import { takeStrayError } from '../../runtime/stray-errors.ts';
import { RUN } from '../tuning.ts';
import type { Ambient } from './ambient.ts';
import { isBounded } from './bounded.ts';
import { Evaluator } from './evaluate.ts';
import type { ModuleSet } from './module-loader.ts';

export interface Execution {
  /** One for each step that ran. */
  handlings: Handling[];
  /** What the last of them threw. */
  thrown?: { error: unknown };
  /**
   * Why the run cannot become a test: its inputs could not be set up, it ran out of fuel, it attempted a side effect,
   * it left an error unhandled, or a promise never settled.
   */
  flaw?: 'setup' | 'fuel' | 'effect' | 'stray' | 'hang';
  effect?: string;
  evaluator: Evaluator;
}

/** Sees every observable value of a run, in an order that depends only on the program. */
export type Observer = (target: Observable, value: unknown) => void;

/** Runs programs in the way that their tests would. */
export class Executor {
  readonly #ambient: Ambient;
  readonly #mockTargets: MockTarget[];
  #stubs = new Map<number, (...args: unknown[]) => unknown>();
  #mockCalls: unknown[][][];
  #cleanPrototypes: (() => boolean) | undefined;
  #hasFilledPage = false;
  readonly #undo: (() => void)[] = [];

  constructor(ambient: Ambient, mockTargets: MockTarget[], requireModule: (specifier: string) => unknown) {
    this.#ambient = ambient;
    this.#mockTargets = mockTargets;
    this.#mockCalls = mockTargets.map(() => []);
    // What the project's set-up files have touched by now is not the source's doing.
    watchTouches();
    this.#undo.push(beStrict());
    const callMock = (mockTarget: number, args: unknown[]): unknown => {
      const { callsAtLoad } = ambient;
      // A module that would have exited has not loaded, and may do so with other variables.
      if (runtime.isLoading && mockTargets[mockTarget]!.path.join('.') === 'process.exit')
        throw new Error('It calls process.exit.');
      if (runtime.isLoading) return void callsAtLoad.set(mockTarget, [...(callsAtLoad.get(mockTarget) ?? []), args]);
      ambient.usage.mockTargets.add(mockTarget);
      this.#mockCalls[mockTarget]!.push(args);
      return this.#stubs.get(mockTarget)?.(...args);
    };
    Object.assign(globalThis, { [STUB_HOOK]: callMock });
    mockTargets.forEach(({ module, path, wrapper }, mockTarget) => {
      if (module && module.via !== 'spy') return;
      const owner = path
        .slice(0, -1)
        .reduce(
          (each, key) => (each as Record<string, unknown> | undefined)?.[key],
          module ? requireModule(module.specifier) : globalThis,
        ) as Record<string, unknown> | undefined;
      // A package's types may promise more than it exports. The gate then turns the test down.
      if (!owner) return;
      const [key, original] = [path.at(-1)!, owner[path.at(-1)!]];
      const stub = (...args: unknown[]): unknown => callMock(mockTarget, args);
      owner[key] = wrapper ? (runInThisContext(codeOf(wrapper)) as (mock: unknown) => unknown)(stub) : stub;
      this.#undo.push(() => (owner[key] = original));
    });
  }

  restore(): void {
    for (const undo of this.#undo) undo();
    Reflect.deleteProperty(globalThis, STUB_HOOK);
  }

  /** With `script`, the steps are handled as they were in an earlier run, as a written test would handle them. */
  async run(
    program: Program,
    moduleSet: ModuleSet,
    fuel: number,
    observe: Observer,
    script?: Handling[],
  ): Promise<Execution> {
    this.#cleanPrototypes ??= guardPrototypes();
    this.#ambient.begin(program);
    runtime.fuel = fuel;
    this.#clearPage(program);
    const evaluator = new Evaluator(moduleSet);
    const execution: Execution = { handlings: [], evaluator };
    if (this.#mockTargets.length > 0) {
      this.#mockCalls = this.#mockTargets.map(() => []);
      this.#stubs = new Map(
        Object.entries(program.stubs ?? {}).map(([mockTarget, stub]) => [
          Number(mockTarget),
          evaluator.value(stub, {}) as () => unknown,
        ]),
      );
    }

    const firstAction = program.steps.findIndex(({ expr }) => expr.kind !== 'new');
    for (const [index, step] of program.steps.entries()) {
      let act: () => unknown;
      const { draws } = this.#ambient.usage;
      try {
        act = step.expr.kind === 'wait' ? () => this.#wait(evaluator.value(step.expr)) : evaluator.prepare(step.expr);
      } catch (error) {
        if (error instanceof RangeError) noteOverflow(error.message);
        execution.flaw = 'setup';
        break;
      }
      if (index === firstAction) for (const each of evaluator.tracked) each.callsInSetUp = each.calls?.length;
      // A test with a random input would pass or fail by luck.
      const hasDrawn = (): boolean => !script && this.#ambient.usage.draws > draws;
      if (hasDrawn()) {
        execution.flaw = 'setup';
        break;
      }
      const handling: Handling = { as: 'value' };
      execution.handlings.push(handling);
      try {
        let value = act();
        if (step.expr.kind === 'wait') value = void (await value);
        else if (script ? script[index]!.as === 'pending' : step.isDetached && isThenable(value)) {
          this.#ambient.usage.isLazy = true;
          handling.as = 'pending';
        } else if (isLazy(value) || (script && script[index]!.as !== 'value'))
          [value] = await this.#resolve([value], step, handling, script?.[index], execution);
        const isRandomInput =
          index < program.steps.length - 1 && hasDrawn() && (ArrayBuffer.isView(value) || typeof value === 'number');
        if (isRandomInput) execution.flaw = 'setup';
        if (execution.flaw) break;
        if (step.isPrinted) value = (value as object).toString();
        const same =
          typeof value === 'object' && value !== null
            ? evaluator.tracked.findIndex((input) => input.value === value)
            : -1;
        evaluator.variables.set(step.id, value);
        observe({ on: 'result', step: index }, value);
        observe({ on: 'identity', step: index }, same);
      } catch (error) {
        if (step.expr.kind === 'wait' && error instanceof RangeError) execution.flaw = 'setup';
        execution.thrown = { error };
        break;
      }
    }
    if (this.#cleanPrototypes()) Object.assign(execution, { flaw: 'effect', effect: 'adding to a built-in prototype' });
    if (!execution.flaw) this.#observeAfterwards(program, execution, observe);

    await nextTurn();
    const [effect, stray] = [takeAttempt(), takeStrayError()];
    if (effect) return { ...execution, flaw: 'effect', effect };
    noteOverflow(stray);
    if (execution.thrown?.error instanceof RangeError) noteOverflow(execution.thrown.error.message);
    if (runtime.fuel < 0) execution.flaw = 'fuel';
    else if (stray !== undefined) execution.flaw ??= 'stray';
    return execution;
  }

  /** A program may fill the page's body, and the next must not find that there. */
  #clearPage(program: Program): void {
    if (this.#hasFilledPage) clearBody();
    this.#hasFilledPage =
      'document' in globalThis && hasNode(program, (node) => node.kind === 'global' && node.name === 'document');
  }

  #observeAfterwards({ steps }: Program, { handlings, evaluator }: Execution, observe: Observer): void {
    for (let step = 0; step < handlings.length - 1; step++)
      observe({ on: 'state', step }, evaluator.variables.get(steps[step]!.id));
    for (const { node, value, calls, callsInSetUp } of evaluator.tracked) {
      if (calls) observe({ on: 'calls', node, isSetUp: calls.length > 0 && calls.length === callsInSetUp }, calls);
      else observe({ on: 'argument', node }, value);
    }
    CONSOLE_METHODS.forEach((method, index) => observe({ on: 'console', method }, this.#ambient.logs[index]));
    this.#mockCalls.forEach((calls, mockTarget) => observe({ on: 'mockTarget', mockTarget }, calls));
  }

  #wait(ms: unknown): Promise<unknown> {
    this.#ambient.usage.timers = true;
    if (typeof ms !== 'number' || !(ms >= 0 && ms < 1e10)) throw new RangeError('Not a time to wait.');
    return vi.advanceTimersByTimeAsync(ms);
  }

  /** Values travel boxed, since returning a promise from here would await it. */
  async #resolve(
    [value]: [unknown],
    step: Step,
    handling: Handling,
    scripted: Handling | undefined,
    execution: Execution,
  ): Promise<[unknown]> {
    this.#ambient.usage.isLazy = true;
    const natural = isThenable(value) ? 'promise' : Symbol.asyncIterator in Object(value) ? 'asyncList' : 'list';
    handling.as = scripted?.as ?? (step.isDetached ? 'value' : natural);
    if (handling.as === 'value') return [value];
    if (handling.as === 'list') return [take(value as Iterable<unknown>)];

    let outcome: PromiseSettledResult<unknown> | undefined;
    const settling = Promise.allSettled([
      handling.as === 'asyncList' ? takeAsync(value as AsyncIterable<unknown>) : value,
    ]).then(([settled]) => (outcome = settled));
    await (isBounded(value) ? settling : nextTurn());
    if (scripted?.as === 'promise' && scripted.afterMs !== undefined) await this.#wait(scripted.afterMs);
    else if (!scripted && !outcome && this.#ambient.usage.timers && handling.as === 'promise') {
      const elapsed = (): number => vi.getMockedSystemTime()!.getTime() - FIXED_NOW;
      const start = elapsed();
      for (let count = 0; count < RUN.timersPerStep && !outcome && vi.getTimerCount() > 0; count++)
        await vi.advanceTimersToNextTimerAsync();
      (handling as { afterMs?: number }).afterMs = elapsed() - start;
    }
    if (outcome?.status === 'rejected') throw outcome.reason;
    if (!outcome) execution.flaw = 'hang';
    return [outcome?.value];
  }
}

function isThenable(value: unknown): boolean {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

function isLazy(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (
    isThenable(value) ||
    value instanceof ReadableStream ||
    value instanceof Readable ||
    (typeof (value as Iterator<unknown>).next === 'function' &&
      (Symbol.iterator in value || Symbol.asyncIterator in value))
  );
}

function gather(items: unknown[], item: unknown): void {
  if (items.push(item) <= RUN.yields) return;
  runtime.fuel = -1;
  throw new RangeError('The iterator does not end.');
}

function take(iterable: Iterable<unknown>): unknown[] {
  const items: unknown[] = [];
  for (const item of iterable) gather(items, item);
  return items;
}

async function takeAsync(iterable: AsyncIterable<unknown>): Promise<unknown[]> {
  const items: unknown[] = [];
  for await (const item of iterable) gather(items, item);
  return items;
}
