import { createRequire } from 'node:module';
import { vi } from '../../../host/worker/vitest.ts';
import { inOrder, type NamedValues } from '../../../shared/scenarios.ts';
import type { Action, ComponentScenario, DomTrace, HookScenario, ScreenChanges } from '../scenario.ts';
import type { Mounted, MountedHook, Renderer } from './renderer.ts';
import { browser, pageStates, Screen, type Accessibility, type ScreenState } from './screen.ts';
import { eventsFor } from './user-events.ts';

type Callable = (...args: unknown[]) => unknown;

const MAX_WAIT_MS = 600_000;
/** A test can say that a handler got an event, but nothing in the event is the code's own work. */
const SOME_EVENT = Symbol('event');

/** Runs scenarios in the document, whichever framework mounts their subject. */
export class Page {
  /** What the latest run did. */
  trace: DomTrace = { actions: [], shownBefore: new Set() };
  readonly #renderer: Renderer;
  readonly #screen: Screen;
  readonly #words: string[];
  /** Counts runs of the hook and calls of handlers. */
  #activity = 0;
  #isOver = false;

  /** `words` are the strings in the source. */
  constructor(renderer: Renderer, words: string[]) {
    const dom = createRequire(renderer.libraryPath).resolve('@testing-library/dom');
    this.#renderer = renderer;
    this.#screen = new Screen(createRequire(dom)('dom-accessibility-api') as Accessibility);
    this.#words = words;
  }

  runComponent(
    scenario: ComponentScenario,
    mount: (props: NamedValues) => Mounted | Promise<Mounted>,
  ): Promise<ScreenState> {
    const { fireEvent, hasHandler } = this.#renderer;
    return this.#observe(
      scenario,
      () => this.#screen.view(this.trace.shownBefore),
      async (perform) => {
        let mounting!: Mounted | Promise<Mounted>;
        await perform({ kind: 'render' }, () => (mounting = mount(this.#watched(scenario.props))));
        const mounted = await mounting;
        for (const interaction of scenario.interactions) {
          if (interaction.ms !== undefined) await this.#wait(interaction.ms, perform);
          else
            for (const [element, event] of eventsFor(interaction, this.#screen.elements(), this.#words, hasHandler))
              await perform(event, () => fireEvent(element, event));
        }
        const { nextProps } = scenario;
        if (nextProps) await perform({ kind: 'rerender' }, () => mounted.rerender(this.#watched(nextProps)));
        if (scenario.unmounts) await perform({ kind: 'unmount' }, () => mounted.unmount());
      },
    );
  }

  /** `mount` runs the function that it is given inside a component. */
  runHook(
    scenario: HookScenario,
    { hook, parameters }: { hook: Callable; parameters?: string[] },
    mount: (use: (args: unknown[]) => unknown, args: unknown[]) => MountedHook,
  ): Promise<object> {
    const argsFor = (args: NamedValues): unknown[] => inOrder(parameters, this.#watched(args));
    let mounted!: MountedHook;
    return this.#observe(
      scenario,
      () => ({ current: mounted.result.current, states: pageStates() }),
      async (perform) => {
        const counted = (args: unknown[]): unknown => (this.#activity++, hook(...args));
        await perform({ kind: 'render' }, () => (mounted = mount(counted, argsFor(scenario.args))));
        for (const [at, { member, args, nextArgs, ms }] of scenario.updates.entries()) {
          if (ms !== undefined) await this.#wait(ms, perform);
          else if (nextArgs) await perform({ kind: 'rerender', at }, () => mounted.rerender(argsFor(nextArgs)));
          else
            await perform({ kind: 'call', at, member: member ?? null }, () => {
              const { current } = mounted.result;
              const callee = (member === null ? current : (current as NamedValues)[member!]) as Callable;
              return this.#renderer.act(() => void callee(...Object.values(args!)));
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
        const done = work();
        if (this.#renderer.isAsync) await done;
        if (isEarly) early = read();
        const [before, shown] = [this.#fingerprint(), this.#screen.keys()];
        await this.#renderer.settle();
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
      this.#renderer.cleanup();
      browser.localStorage?.clear();
      if (browser.document.title) browser.document.title = '';
    }
  }

  #wait(ms: number, perform: Perform): Promise<void> {
    if (!(ms >= 0 && ms <= MAX_WAIT_MS)) throw new RangeError('Not a time to wait.');
    // Starting a timer tells the search that this test needs the fake clock.
    clearTimeout(setTimeout(() => {}));
    return perform({ kind: 'wait', ms }, () => this.#renderer.act(() => void vi.advanceTimersByTime(ms)));
  }

  #fingerprint(): string {
    return `${this.#activity} ${browser.document.body.innerHTML}`;
  }

  /** A test has made its assertions by the time that it unmounts, so calls after that are not recorded. */
  #watched(values: NamedValues): NamedValues {
    const isEvent = (value: unknown): boolean =>
      typeof value === 'object' && value !== null && 'preventDefault' in value;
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
