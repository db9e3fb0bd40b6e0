import { createRequire } from 'node:module';
import type { FileFacts } from '../../../shared/facts.ts';
import type { NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import { eventInit, type ComponentScenario, type DomTrace, type HookScenario } from '../../dom/scenario.ts';
import { Page } from '../../dom/worker/page.ts';
import type { Mounted, MountedHook } from '../../dom/worker/renderer.ts';
import type { Element } from '../../dom/worker/screen.ts';
import { REACT, RENDER_OPTIONS, TESTING_LIBRARY, type ReactDetails } from '../scenario.ts';

type Callable = (...args: unknown[]) => unknown;

interface TestingLibrary {
  render(element: unknown, options?: unknown): Mounted<unknown>;
  renderHook(hook: (args: unknown[]) => unknown, options: object): MountedHook;
  act(work: () => unknown): PromiseLike<unknown>;
  cleanup(): void;
  fireEvent: Record<string, (element: Element, init?: object) => void>;
}

export const react: WorkerFramework = {
  name: REACT,
  // Testing Library sets this flag around everything that it does.
  volatileGlobals: ['IS_REACT_ACT_ENVIRONMENT'],
  async open(facts) {
    const driver = new ReactDriver(facts);
    await driver.warmUp();
    return driver;
  },
};

/** Runs scenarios on components and hooks with the project's own React and Testing Library. */
class ReactDriver implements ScenarioDriver<DomTrace> {
  readonly #library: TestingLibrary;
  readonly #createElement: Callable;
  readonly #page: Page;
  #isOptimistic = false;

  constructor(facts: FileFacts) {
    const require = createRequire(facts.path);
    // Its main entry registers the clean-up as it loads, which must be left for a test file's import.
    const library = require(`${TESTING_LIBRARY}/pure`) as TestingLibrary;
    this.#library = library;
    const { createElement, startTransition } = require('react') as Record<
      'createElement' | 'startTransition',
      Callable
    >;
    this.#createElement = createElement;
    this.#page = new Page(
      {
        libraryPath: require.resolve(TESTING_LIBRARY),
        fireEvent: (element, event) => library.fireEvent[event.type]!(element, eventInit(event)),
        hasHandler,
        act: (work) => void library.act(this.#isOptimistic ? () => void startTransition(async () => work()) : work),
        settle: (work) => library.act(async () => work?.()),
        cleanup: () => library.cleanup(),
      },
      facts,
    );
  }

  get trace(): DomTrace {
    return this.#page.trace;
  }

  get needsRealTimers(): boolean {
    return this.#page.needsNoClock;
  }

  get effort(): number {
    return this.#page.effort;
  }

  /** React keeps the `setImmediate` that it first waits with, which must not be a fake one. */
  async warmUp(): Promise<void> {
    await this.#library.act(async () => {});
  }

  run(subject: DrivenValue, given: unknown): Promise<object> {
    const { drive, value, collaborators } = subject;
    const scenario = given as ComponentScenario & HookScenario & NamedValues;
    const { wrappers, suspends, isAsync, isOptimistic } = drive.details as ReactDetails;
    this.#isOptimistic = isOptimistic;
    const library = this.#library;
    const wrapped = (inner: unknown): unknown =>
      wrappers.reduceRight((child, key, at) => this.#createElement(collaborators[at], scenario[key], child), inner);
    const mounting = <T>(mount: () => T | Promise<T>): T | Promise<T> =>
      suspends ? (async () => (await library.act(async () => mount())) as T)() : mount();

    if (drive.kind === 'hook') {
      if (!('renderHook' in (library as object))) throw new Error('Hooks need @testing-library/react 13.1 or later');
      const wrapper = ({ children }: NamedValues): unknown => wrapped(children);
      return this.#page.runHook(scenario, { ...drive, hook: value as Callable }, (use, args) =>
        mounting(() => library.renderHook(use, { initialProps: args, wrapper })),
      );
    }
    const render = (collaborators[wrappers.length] as TestingLibrary['render'] | undefined) ?? library.render;
    const treeFor = (props: NamedValues): unknown => wrapped(this.#createElement(value, props));
    const mount = (tree: unknown): Mounted => {
      const { rerender, unmount } = render(tree, scenario[RENDER_OPTIONS]);
      return { unmount, rerender: (props) => rerender(treeFor(props)) };
    };
    return this.#page.runComponent(scenario, subject, (props) =>
      mounting(isAsync ? async () => mount(wrapped(await (value as Callable)(props))) : () => mount(treeFor(props))),
    );
  }
}

function hasHandler(element: Element, type: string): boolean {
  const props = Object.entries(element).find(([key]) => /^__react(Props|EventHandlers)/.test(key))?.[1] as
    object | undefined;
  return typeof Reflect.get(props ?? {}, `on${type[0]!.toUpperCase()}${type.slice(1)}`) === 'function';
}
