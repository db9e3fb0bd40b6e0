import { createRequire } from 'node:module';
import { vi } from '../../host/worker/vitest.ts';
import type { ComponentScenario, HookScenario, NamedValues } from '../drive.ts';
import type { Move } from '../script.ts';
import { eventsFor } from './gestures.ts';
import { browser, pageStates, Screen, type Accessibility, type Element, type View } from './screen.ts';

type Callable = (...args: unknown[]) => unknown;

interface Mounted {
  rerender(input: unknown): void;
  unmount(): void;
  result: { current: unknown };
}

interface TestingLibrary {
  render(element: unknown): Mounted;
  renderHook(hook: (args: unknown[]) => unknown, options: object): Mounted;
  act(work: () => unknown): PromiseLike<void>;
  cleanup(): void;
  fireEvent: Record<string, (element: Element, init?: object) => void>;
}

const MAX_WAIT_MS = 600_000;
/** A test can say that a handler got an event, but nothing in the event is the code's own work. */
const SOME_EVENT = Symbol('event');

/** Plays scenarios on components and hooks with the project's own React and Testing Library. */
export class ReactStage {
  script: Move[] = [];
  /** The keys of what was on the screen before the last move. */
  before = new Set<string>();
  readonly #library: TestingLibrary;
  readonly #createElement: Callable;
  readonly #screen: Screen;
  readonly #words: string[];
  /** Counts renders of the hook and calls of handlers. */
  #activity = 0;
  #isOver = false;

  constructor(source: string, words: string[]) {
    const require = createRequire(source);
    const fromLibrary = createRequire(require.resolve('@testing-library/react'));
    this.#library = require('@testing-library/react') as TestingLibrary;
    this.#createElement = (require('react') as { createElement: Callable }).createElement;
    this.#screen = new Screen(
      createRequire(fromLibrary.resolve('@testing-library/dom'))('dom-accessibility-api') as Accessibility,
    );
    this.#words = words;
  }

  /** React keeps the `setImmediate` that it first waits with, which must not be a fake one. */
  async warmUp(): Promise<void> {
    await this.#library.act(async () => {});
  }

  playComponent(component: unknown, scenario: ComponentScenario): Promise<View> {
    const { render, fireEvent } = this.#library;
    const elementFor = (props: NamedValues): unknown => this.#createElement(component, this.#watched(props));
    return this.#play(
      scenario,
      () => this.#screen.view(this.before),
      async (perform) => {
        let mounted!: Mounted;
        await perform({ kind: 'render' }, () => (mounted = render(elementFor(scenario.props))));
        for (const gesture of scenario.gestures) {
          if (gesture.ms !== undefined) await this.#wait(gesture.ms, perform);
          else
            for (const [element, event] of eventsFor(gesture, this.#screen.elements(), this.#words)) {
              const init = event.type === 'keyDown' ? { key: event.value } : { target: { value: event.value } };
              await perform(event, () => fireEvent[event.type]!(element, event.value === undefined ? undefined : init));
            }
        }
        const { nextProps } = scenario;
        if (nextProps) await perform({ kind: 'rerender' }, () => mounted.rerender(elementFor(nextProps)));
        if (scenario.unmounts) await perform({ kind: 'unmount' }, () => mounted.unmount());
      },
    );
  }

  playHook(
    hook: Callable,
    listed: (args: NamedValues) => unknown[],
    provider: unknown,
    scenario: HookScenario,
  ): Promise<object> {
    const { renderHook, act } = this.#library;
    const argsFor = (args: NamedValues): unknown[] => listed(this.#watched(args));
    const wrapper =
      scenario.provider &&
      (({ children }: NamedValues): unknown => this.#createElement(provider, { ...scenario.provider, children }));
    let mounted!: Mounted;
    return this.#play(
      scenario,
      () => ({ current: mounted.result.current, states: pageStates() }),
      async (perform) => {
        const counted = (args: unknown[]): unknown => (this.#activity++, hook(...args));
        await perform(
          { kind: 'render' },
          () => (mounted = renderHook(counted, { initialProps: argsFor(scenario.args), wrapper })),
        );
        for (const [at, { member, args, nextArgs, ms }] of scenario.moves.entries()) {
          if (ms !== undefined) await this.#wait(ms, perform);
          else if (nextArgs) await perform({ kind: 'rerender', at }, () => mounted.rerender(argsFor(nextArgs)));
          else
            await perform({ kind: 'call', at, member: member ?? null }, () => {
              const { current } = mounted.result;
              const callee = (member === null ? current : (current as NamedValues)[member!]) as Callable;
              void act(() => void callee(...Object.values(args!)));
            });
        }
        if (scenario.unmounts) await perform({ kind: 'unmount' }, () => mounted.unmount());
      },
    );
  }

  /** Promises get to settle after each move, except that an early look comes before the last move's do. */
  async #play<T>(
    { isEarly }: { isEarly?: boolean },
    look: () => T,
    moves: (perform: Perform) => Promise<void>,
  ): Promise<T> {
    this.script = [];
    this.#isOver = false;
    let early: T | undefined;
    try {
      await moves(async (move, work) => {
        this.script.push(move);
        this.before = this.#screen.keys();
        work();
        if (isEarly) early = look();
        const before = this.#fingerprint();
        await this.#library.act(async () => {});
        move.settles = this.#fingerprint() !== before;
      });
      const last = this.script.at(-1)!;
      if (!early || !last.settles) return look();
      last.settles = false;
      this.script.push({ kind: 'settle' });
      return early;
    } finally {
      this.#isOver = true;
      this.#library.cleanup();
      browser.localStorage?.clear();
      if (browser.document.title) browser.document.title = '';
    }
  }

  #wait(ms: number, perform: Perform): Promise<void> {
    if (!(ms >= 0 && ms <= MAX_WAIT_MS)) throw new RangeError('Not a time to wait.');
    // Starting a timer tells the search that this test needs the fake clock.
    clearTimeout(setTimeout(() => {}));
    return perform({ kind: 'wait', ms }, () => this.#library.act(() => void vi.advanceTimersByTime(ms)));
  }

  #fingerprint(): string {
    return `${this.#activity} ${browser.document.body.innerHTML}`;
  }

  /** A test has made its assertions by the time that it unmounts, so calls after that are not recorded. */
  #watched(values: NamedValues): NamedValues {
    const isEvent = (value: unknown): boolean => typeof value === 'object' && value !== null && 'nativeEvent' in value;
    const watch =
      (handler: Callable): Callable =>
      (...args) => {
        this.#activity++;
        return this.#isOver ? undefined : handler(...args.map((arg) => (isEvent(arg) ? SOME_EVENT : arg)));
      };
    return Object.fromEntries(
      Object.entries(values).map(([key, value]) => [
        key,
        typeof value === 'function' ? watch(value as Callable) : value,
      ]),
    );
  }
}

type Perform = (move: Move, work: () => unknown) => Promise<void>;
