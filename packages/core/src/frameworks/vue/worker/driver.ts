import { createRequire } from 'node:module';
import type { FileFacts } from '../../../shared/facts.ts';
import type { NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import { eventInit } from '../../dom/scenario.ts';
import { Page } from '../../dom/worker/page.ts';
import type { Mounted } from '../../dom/worker/renderer.ts';
import { browser, type Element } from '../../dom/worker/screen.ts';
import { settle } from '../../templates/worker/settle.ts';
import { refuseLargeAmounts } from '../../templates/worker/sizes.ts';
import {
  TESTING_LIBRARY,
  VUE,
  type AppScenario,
  type ComposableScenario,
  type VueComponentScenario,
  type VueDetails,
} from '../scenario.ts';
import { App, type Vue } from './app.ts';
import { ComposableRun, fingerprintOf } from './composables.ts';

interface TestingLibrary {
  render(component: unknown, options: object): Mounted;
  cleanup(): void;
}

type FireEvent = Record<string, (element: Element, init?: object) => void>;

export const vue: WorkerFramework = { name: VUE, open: (facts) => new VueDriver(facts) };

/** Runs scenarios on components, composables, stores and routers with the project's own Vue. */
class VueDriver implements ScenarioDriver {
  readonly #vue: Vue;
  readonly #library: TestingLibrary | undefined;
  readonly #numbers: number[];
  readonly #page: Page | undefined;
  #app: App | undefined;
  /** What lay around the component before it was unmounted, which resets a router. */
  #around: object = {};
  #traceOf = (): unknown => undefined;
  #isOnPage = false;

  constructor(facts: FileFacts) {
    this.#numbers = facts.vocabulary.numbers;
    const require = createRequire(facts.path);
    this.#vue = require('vue') as Vue;
    if (!facts.subjects.some(({ drive }) => drive?.kind === 'component')) return;
    // Its main entry registers the clean-up as it loads, which must be left for a test file's import.
    const library = require(`${TESTING_LIBRARY}/dist/render.js`) as TestingLibrary;
    const libraryPath = require.resolve(TESTING_LIBRARY);
    const { fireEvent } = createRequire(libraryPath)('@testing-library/dom') as { fireEvent: FireEvent };
    this.#library = library;
    this.#page = new Page(
      {
        libraryPath,
        isAsync: true,
        fireEvent: (element, event) => {
          const type = event.type === 'change' && element.tagName !== 'SELECT' ? 'input' : event.type;
          fireEvent[type]!(element, eventInit(event));
          return this.#vue.nextTick();
        },
        hasHandler,
        act: settle,
        settle,
        fingerprint: () => fingerprintOf(this.#app!.read()),
        cleanup: () => {
          try {
            this.#around = this.#app!.read();
          } finally {
            library.cleanup();
            // A render that throws leaves its container.
            browser.document.body.innerHTML = '';
          }
        },
      },
      facts,
    );
  }

  get trace(): unknown {
    return this.#traceOf();
  }

  get needsRealTimers(): boolean {
    return this.#isOnPage && this.#page!.needsNoClock;
  }

  get effort(): number {
    return this.#isOnPage ? this.#page!.effort : 0;
  }

  async run(subject: DrivenValue, scenario: unknown): Promise<object> {
    const { warn } = console;
    // Vue's and its router's warnings are about how the subject was set up, and no test should assert on them.
    console.warn = (...args: unknown[]) => void (String(args[0]).startsWith('[Vue') || warn(...args));
    try {
      return await this.#run(subject, scenario);
    } finally {
      console.warn = warn;
    }
  }

  #run(subject: DrivenValue, scenario: unknown): Promise<object> {
    const { kind } = subject.drive;
    this.#isOnPage = false;
    if (kind === 'component') return this.#runComponent(subject, scenario as VueComponentScenario);
    if (kind === 'router') return this.#runRouter(subject, scenario as AppScenario);
    const run = new ComposableRun(this.#vue, subject);
    this.#traceOf = () => run.trace;
    return run.run(scenario as ComposableScenario);
  }

  async #runRouter(subject: DrivenValue, scenario: AppScenario): Promise<object> {
    const app = new App(this.#vue, subject);
    const url = await app.start(scenario);
    this.#traceOf = () => ({ url });
    const { fullPath, name, meta } = app.router!.currentRoute.value;
    return { fullPath, name, meta: app.plain(meta) };
  }

  async #runComponent(subject: DrivenValue, scenario: VueComponentScenario): Promise<object> {
    for (const props of [scenario.props, scenario.nextProps]) refuseLargeAmounts(props, this.#numbers);
    const { h, Suspense } = this.#vue;
    const app = (this.#app = new App(this.#vue, subject));
    const [optionsFor] = app.valuesOf('options') as ((given: object) => { global?: object; props?: unknown })[];
    const { global } = optionsFor?.({ router: app.router }) ?? {
      global: { plugins: app.plugins, components: app.components },
    };
    const url = await app.start(scenario);
    const page = this.#page!;
    this.#traceOf = () => ({ ...page.trace, url });
    this.#isOnPage = true;
    const mount = (props: NamedValues): Mounted => {
      const options = { global };
      const { slots } = scenario;
      if (!(subject.drive.details as VueDetails).isAsync)
        return this.#library!.render(subject.value, { props, slots, ...options });
      return this.#library!.render(
        () =>
          h(
            'div',
            h(Suspense, null, () => h(subject.value, props)),
          ),
        options,
      );
    };
    const shown = await page.runComponent(scenario, subject, mount);
    return page.trace.actions.at(-1)!.kind === 'settle' ? shown : { ...shown, ...this.#around };
  }
}

/** Vue keeps an element's listeners under a symbol, and before 3.4 under a plain key. */
function hasHandler(element: Element, type: string): boolean {
  const key = Reflect.ownKeys(element).find((each) => String(each).includes('_vei'));
  const wanted = `on${type.replace('double', 'dbl')}`.toLowerCase();
  return Object.keys((key && Reflect.get(element, key)) ?? {}).some((name) => name.toLowerCase().startsWith(wanted));
}
