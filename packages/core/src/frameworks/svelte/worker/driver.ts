import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import { vi } from '../../../host/worker/vitest.ts';
import type { FileFacts } from '../../../shared/facts.ts';
import type { NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import { eventInit } from '../../dom/scenario.ts';
import { Page } from '../../dom/worker/page.ts';
import type { Mounted } from '../../dom/worker/renderer.ts';
import { browser, type Element } from '../../dom/worker/screen.ts';
import { urlOf } from '../../sveltekit/scenario.ts';
import { settle } from '../../templates/worker/settle.ts';
import { refuseLargeAmounts } from '../../templates/worker/sizes.ts';
import {
  animationStubs,
  FIRST_STATE,
  SVELTE,
  TESTING_LIBRARY,
  type SvelteDetails,
  type SvelteScenario,
  type SvelteTrace,
} from '../scenario.ts';

/** Testing Library holds components, so it must come through the project's pipeline, as collaborators do. */
type Library = [
  render: (component: unknown, options: object) => Mounted,
  cleanup: () => void,
  fireEvent: Record<string, (element: Element, init?: object) => Promise<unknown>>,
];

export const svelte: WorkerFramework = { name: SVELTE, open: (facts) => new SvelteDriver(facts) };

/** Runs scenarios on components with the project's own Svelte and Testing Library. */
class SvelteDriver implements ScenarioDriver<SvelteTrace> {
  readonly #numbers: number[];
  readonly #page: Page;
  #library!: Library;
  #url = '';

  constructor(facts: FileFacts) {
    this.#numbers = facts.vocabulary.numbers;
    this.#page = new Page(
      {
        libraryPath: createRequire(facts.path).resolve(TESTING_LIBRARY),
        isAsync: true,
        fireEvent: (element, event) =>
          this.#library[2][event.type === 'change' && element.tagName !== 'SELECT' ? 'input' : event.type]!(
            element,
            eventInit(event),
          ),
        hasHandler,
        act: settle,
        settle,
        cleanup: () => {
          this.#library[1]();
          // A render that throws leaves its container.
          browser.document.body.innerHTML = '';
        },
      },
      facts,
    );
  }

  get trace(): SvelteTrace {
    return { ...this.#page.trace, url: this.#url };
  }

  get needsRealTimers(): boolean {
    return this.#page.needsNoClock;
  }

  get effort(): number {
    return this.#page.effort;
  }

  async run(subject: DrivenValue, given: unknown): Promise<object> {
    const { drive, value, collaborators } = subject;
    const scenario = given as SvelteScenario;
    for (const props of [scenario.props, scenario.nextProps]) refuseLargeAmounts(props, this.#numbers);
    const { states, route, animates } = drive.details as SvelteDetails;
    const url = urlOf(scenario, route, scenario.page?.params as NamedValues | undefined);
    this.#library = collaborators as Library;
    this.#url = url.href;
    const spies = states.flatMap(({ name, isStore, members: read }, at): { mockRestore(): void }[] => {
      const state = collaborators[FIRST_STATE + at] as { subscribe(run: (value: unknown) => void): () => void };
      const members = Object.fromEntries(
        Object.entries({ ...scenario[name], url }).filter(([key]) => read.includes(key)),
      );
      return isStore
        ? [vi.spyOn(state, 'subscribe').mockImplementation((run) => (run(members), () => {}))]
        : Object.entries(members).map(([key, member]) =>
            vi.spyOn(state as NamedValues, key as never, 'get').mockReturnValue(member as never),
          );
    });
    const { prototype } = Reflect.get(globalThis, 'Element') as { prototype: object };
    const stubs = animates ? (runInThisContext(`(${animationStubs()})`) as object) : {};
    Object.assign(prototype, stubs);
    try {
      return await this.#page.runComponent(scenario, subject, (props) => this.#library[0](value, { props }));
    } finally {
      for (const spy of spies) spy.mockRestore();
      for (const name of Object.keys(stubs)) Reflect.deleteProperty(prototype, name);
    }
  }
}

/** Svelte keeps a delegated handler on its element: under `__click`, and in later versions in an object under a symbol. */
function hasHandler(element: Element, type: string): boolean {
  const name = type.replace('double', 'dbl').toLowerCase();
  const holders = Object.getOwnPropertySymbols(element).filter(({ description }) => description === 'events');
  return `__${name}` in element || holders.some((key) => name in Object(Reflect.get(element, key)));
}
