import { createRequire } from 'node:module';
import type { NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import type { ComponentScenario, DomTrace } from '../../dom/scenario.ts';
import { Page } from '../../dom/worker/page.ts';
import { eventInit, type Mounted, type MountedHook } from '../../dom/worker/renderer.ts';
import type { Element } from '../../dom/worker/screen.ts';
import { REACT, TESTING_LIBRARY, type ReactHookScenario } from '../scenario.ts';

type Callable = (...args: unknown[]) => unknown;

interface TestingLibrary {
  render(element: unknown): Mounted<unknown>;
  renderHook(hook: (args: unknown[]) => unknown, options: object): MountedHook;
  act(work: () => unknown): PromiseLike<void>;
  cleanup(): void;
  fireEvent: Record<string, (element: Element, init?: object) => void>;
}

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
class ReactDriver implements ScenarioDriver<DomTrace> {
  readonly #library: TestingLibrary;
  readonly #createElement: Callable;
  readonly #page: Page;

  constructor(source: string, words: string[]) {
    const require = createRequire(source);
    // Its main entry registers the clean-up as it loads, which must be left for a test file's import.
    const library = require(`${TESTING_LIBRARY}/pure`) as TestingLibrary;
    this.#library = library;
    this.#createElement = (require('react') as { createElement: Callable }).createElement;
    this.#page = new Page(
      {
        libraryPath: require.resolve(TESTING_LIBRARY),
        fireEvent: (element, event) => library.fireEvent[event.type]!(element, eventInit(event)),
        hasHandler,
        act: (work) => library.act(work),
        settle: () => library.act(async () => {}),
        cleanup: () => library.cleanup(),
      },
      words,
    );
  }

  get trace(): DomTrace {
    return this.#page.trace;
  }

  /** React keeps the `setImmediate` that it first waits with, which must not be a fake one. */
  async warmUp(): Promise<void> {
    await this.#library.act(async () => {});
  }

  run(subject: DrivenValue, scenario: unknown): Promise<object> {
    if (subject.drive.kind === 'hook') return this.#runHook(subject, scenario as ReactHookScenario);
    return this.#page.runComponent(scenario as ComponentScenario, (props) => {
      const { rerender, unmount } = this.#library.render(this.#createElement(subject.value, props));
      return { unmount, rerender: (next) => rerender(this.#createElement(subject.value, next)) };
    });
  }

  #runHook({ drive, value, collaborators: [provider] }: DrivenValue, scenario: ReactHookScenario): Promise<object> {
    const wrapper =
      scenario.provider &&
      (({ children }: NamedValues): unknown => this.#createElement(provider, { ...scenario.provider, children }));
    return this.#page.runHook(scenario, { hook: value as Callable, parameters: drive.parameters }, (use, args) =>
      this.#library.renderHook(use, { initialProps: args, wrapper }),
    );
  }
}

function hasHandler(element: Element, type: string): boolean {
  const props = Object.entries(element).find(([key]) => key.startsWith('__reactProps'))?.[1] as object | undefined;
  return typeof Reflect.get(props ?? {}, `on${type[0]!.toUpperCase()}${type.slice(1)}`) === 'function';
}
