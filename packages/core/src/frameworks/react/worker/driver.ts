import { createRequire } from 'node:module';
import { vi } from '../../../host/worker/vitest.ts';
import { inOrder, type NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import {
  REACT,
  TESTING_LIBRARY,
  type Action,
  type ComponentScenario,
  type HookScenario,
  type ReactTrace,
  type ScreenChanges,
} from '../scenario.ts';
import { browser, pageStates, Screen, type Accessibility, type Element, type ScreenState } from './screen.ts';
import { eventsFor } from './user-events.ts';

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

export const react: WorkerFramework = {
  name: REACT,
  // Testing Library sets this flag around everything that it does.
  volatileGlobals: ['IS_REACT_ACT_ENVIRONMENT'],
  async open({ path, vocabulary }) {
    const driver = new ReactDriver(path, vocabulary.strings);
    await driver.warmUp();
    return driver;
  },
};

/** Runs scenarios on components and hooks with the project's own React and Testing Library. */
class ReactDriver implements ScenarioDriver<ReactTrace> {
  trace: ReactTrace = { actions: [], shownBefore: new Set() };
  readonly #library: TestingLibrary;
  readonly #createElement: Callable;
  readonly #screen: Screen;
  readonly #words: string[];
  /** Counts renders of the hook and calls of handlers. */
  #activity = 0;
  #isOver = false;

  constructor(source: string, words: string[]) {
    const require = createRequire(source);
    const fromLibrary = createRequire(require.resolve(TESTING_LIBRARY));
    // Its main entry registers the clean-up as it loads, which must be left for a test file's import.
    this.#library = require(`${TESTING_LIBRARY}/pure`) as TestingLibrary;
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

  run(subject: DrivenValue, scenario: unknown): Promise<object> {
    return subject.drive.kind === 'hook'
      ? this.#runHook(subject, scenario as HookScenario)
      : this.#runComponent(subject.value, scenario as ComponentScenario);
  }

  #runComponent(component: unknown, scenario: ComponentScenario): Promise<ScreenState> {
    const { render, fireEvent } = this.#library;
    const elementFor = (props: NamedValues): unknown => this.#createElement(component, this.#watched(props));
    return this.#observe(
      scenario,
      () => this.#screen.view(this.trace.shownBefore),
      async (perform) => {
        let mounted!: Mounted;
        await perform({ kind: 'render' }, () => (mounted = render(elementFor(scenario.props))));
        for (const interaction of scenario.interactions) {
          if (interaction.ms !== undefined) await this.#wait(interaction.ms, perform);
          else
            for (const [element, event] of eventsFor(interaction, this.#screen.elements(), this.#words)) {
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

  #runHook({ drive, value, collaborators: [provider] }: DrivenValue, scenario: HookScenario): Promise<object> {
    const hook = value as Callable;
    const { renderHook, act } = this.#library;
    const argsFor = (args: NamedValues): unknown[] => inOrder(drive.parameters, this.#watched(args));
    const wrapper =
      scenario.provider &&
      (({ children }: NamedValues): unknown => this.#createElement(provider, { ...scenario.provider, children }));
    let mounted!: Mounted;
    return this.#observe(
      scenario,
      () => ({ current: mounted.result.current, states: pageStates() }),
      async (perform) => {
        const counted = (args: unknown[]): unknown => (this.#activity++, hook(...args));
        await perform(
          { kind: 'render' },
          () => (mounted = renderHook(counted, { initialProps: argsFor(scenario.args), wrapper })),
        );
        for (const [at, { member, args, nextArgs, ms }] of scenario.updates.entries()) {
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

  /** Promises get to settle after each action, except that with `isEarly` the result is read before the last action's do. */
  async #observe<T>(
    { isEarly }: { isEarly?: boolean },
    read: () => T,
    actions: (perform: Perform) => Promise<void>,
  ): Promise<T> {
    this.trace = { actions: [], shownBefore: new Set() };
    this.#isOver = false;
    let early: T | undefined;
    try {
      await actions(async (action, work) => {
        this.trace.actions.push(action);
        this.trace.shownBefore = this.#screen.keys();
        work();
        if (isEarly) early = read();
        const [before, shown] = [this.#fingerprint(), this.#screen.keys()];
        await this.#library.act(async () => {});
        action.settles = this.#fingerprint() !== before;
        if (action.settles) action.changes = changesBetween(shown, this.#screen.keys());
      });
      const last = this.trace.actions.at(-1)!;
      if (!early || !last.settles) return read();
      last.settles = false;
      this.trace.actions.push({ kind: 'settle', changes: last.changes });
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

function changesBetween(before: Set<string>, after: Set<string>): ScreenChanges {
  return { added: [...after].filter((key) => !before.has(key)), removed: [...before].filter((key) => !after.has(key)) };
}

type Perform = (action: Action, work: () => unknown) => Promise<void>;
