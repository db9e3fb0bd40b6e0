import { inspect } from 'node:util';
import { vi } from '../../../host/worker/vitest.ts';
import { inOrder, type NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue } from '../../../worker/seams/framework.ts';
import { browser } from '../../dom/worker/screen.ts';
import { settle } from '../../templates/worker/settle.ts';
import type { ComposableScenario, ComposableTrace, ComposableUpdate, VueDetails } from '../scenario.ts';
import { App, type Vue } from './app.ts';

type Callable = (...args: unknown[]) => unknown;

type Document = { createElement(tag: string): unknown };

const MAX_WAIT_MS = 600_000;

/** One run of a composable or a store. */
export class ComposableRun {
  readonly trace: ComposableTrace = { steps: [], refs: [], hasMembers: false };
  readonly #vue: Vue;
  readonly #subject: DrivenValue;
  readonly #details: VueDetails;
  readonly #app: App;
  #result: unknown;
  #stop = (): void => {};

  constructor(vue: Vue, subject: DrivenValue) {
    this.#vue = vue;
    this.#subject = subject;
    this.#details = subject.drive.details as VueDetails;
    this.#app = new App(vue, subject);
  }

  async run(scenario: ComposableScenario): Promise<object> {
    try {
      this.trace.url = await this.#app.start(scenario);
      await this.#step(() => this.#use(inOrder(this.#subject.drive.parameters, this.#withRefs(scenario.args ?? {}))));
      let returned: unknown;
      for (const update of scenario.updates ?? []) returned = await this.#step(() => this.#apply(update));
      if (scenario.unmounts) this.#stop();
      const storage = this.#details.usesStorage ? { ...browser.localStorage } : undefined;
      return { ...this.#read(), returned: this.#app.plain(returned), storage };
    } finally {
      this.#stop();
      if (this.#details.usesStorage) browser.localStorage?.clear();
    }
  }

  async #step(work: () => unknown): Promise<unknown> {
    const step: ComposableTrace['steps'][number] = {};
    this.trace.steps.push(step);
    let value = work();
    step.isAsync = value instanceof Promise;
    if (step.isAsync) {
      let outcome: PromiseSettledResult<unknown> | undefined;
      void Promise.allSettled([value]).then(([settled]) => (outcome = settled));
      await settle();
      if (!outcome) throw { unfit: 'It waits for a timer.' };
      if (outcome.status === 'rejected') throw outcome.reason;
      value = outcome.value;
    }
    const before = fingerprintOf(this.#read());
    await settle();
    step.settles = fingerprintOf(this.#read()) !== before;
    return value;
  }

  #use(args: unknown[]): Promise<void> | undefined {
    const { createApp, effectScope } = this.#vue;
    const { isMounted } = this.#details;
    const scope = effectScope();
    let failure: { error: unknown } | undefined;
    const use = (): void => {
      try {
        this.#result = (this.#subject.value as Callable)(...args);
      } catch (error) {
        failure = { error };
      }
    };
    const app = isMounted ? createApp({ setup: () => (use(), () => null) }) : undefined;
    for (const plugin of app ? this.#app.plugins : []) app!.use(plugin);
    if (app) app.mount((browser.document as unknown as Document).createElement('div'));
    else scope.run(use);
    this.#stop = () => {
      this.#stop = () => {};
      app?.unmount();
      scope.stop();
    };
    // What it lacks around it is no behaviour of its own.
    if (failure) throw { unfit: failure.error };
    const pending = this.#result;
    return pending instanceof Promise ? pending.then((result) => void (this.#result = result)) : undefined;
  }

  #apply({ call, args = {}, write, route, ms }: ComposableUpdate): unknown {
    const members = this.#result as NamedValues;
    if (route) {
      const step = this.trace.steps.at(-1)!;
      return this.#app.go(route).then((url) => void (step.url = url));
    }
    if (ms !== undefined) {
      if (!(ms >= 0 && ms <= MAX_WAIT_MS)) throw { unfit: ms };
      // Starting a timer tells the search that this test needs the fake clock.
      clearTimeout(setTimeout(() => {}));
      return void vi.advanceTimersByTime(ms);
    }
    if (!write)
      return (call === null ? (this.#result as Callable) : (members[call!] as Callable).bind(members))(
        ...Object.values(args),
      );
    for (const [name, value] of Object.entries(write)) {
      const target = name === '' ? this.#result : members[name];
      if (this.#vue.isRef(target)) target.value = value;
      else members[name] = value;
    }
    return undefined;
  }

  #read(): object {
    const { isRef } = this.#vue;
    const result = this.#details.navigates ? {} : this.#result;
    const hasMembers = typeof result === 'object' && result !== null && !isRef(result) && !Array.isArray(result);
    const members = (hasMembers ? Object.entries(result) : [['', result] as const]).filter(
      ([name, value]) => !/^[$_]/.test(name) && typeof value !== 'function',
    );
    Object.assign(this.trace, { hasMembers, refs: members.filter(([, value]) => isRef(value)).map(([name]) => name) });
    const values = members.map(([name, value]) => [name, this.#app.plain(isRef(value) ? value.value : value)]);
    return { members: Object.fromEntries(values) as NamedValues, ...this.#app.read() };
  }

  #withRefs(values: NamedValues, prefix = ''): NamedValues {
    const { refs = {} } = this.#details;
    const wrap = (path: string, value: unknown): unknown => {
      if (refs[path]) return refs[path] === 'ref' ? this.#vue.ref(value) : this.#vue.computed(() => value);
      const holdsRefs = value && Object.keys(refs).some((each) => each.startsWith(`${path}.`));
      return holdsRefs ? this.#withRefs(value as NamedValues, `${path}.`) : value;
    };
    return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, wrap(prefix + name, value)]));
  }
}

export function fingerprintOf(state: object): string {
  return inspect(state, { depth: 8 });
}
