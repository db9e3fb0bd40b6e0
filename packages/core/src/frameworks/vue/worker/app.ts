import type { NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue } from '../../../worker/seams/framework.ts';
import { urlOf, type AppScenario, type Role, type Visit, type VueDetails } from '../scenario.ts';

type Callable = (...args: unknown[]) => unknown;

export interface VueApp {
  use(plugin: unknown): VueApp;
  mount(element: unknown): unknown;
  unmount(): void;
}

/** The little of Vue that is needed here. */
export interface Vue {
  Suspense: unknown;
  h: Callable;
  ref(value: unknown): unknown;
  computed(getter: () => unknown): unknown;
  isRef(value: unknown): value is { value: unknown };
  toRaw<T>(value: T): T;
  nextTick(): Promise<void>;
  createApp(root: object): VueApp;
  effectScope(): { run<T>(work: () => T): T; stop(): void };
}

interface Router {
  currentRoute: { value: { fullPath: string; name?: unknown; meta: object } };
  push(url: string): Promise<unknown>;
}

interface Store {
  $state: object;
  $patch(state: object): void;
}

const MAX_DEPTH = 6;

/** The plugins, stores and router of one run. */
export class App {
  readonly router: Router | undefined;
  readonly #vue: Vue;
  readonly #parts: (Role & { value: unknown })[];

  constructor(vue: Vue, { drive, collaborators }: DrivenValue) {
    this.#vue = vue;
    this.#parts = (drive.details as VueDetails).roles.map((role, at) => ({ ...role, value: collaborators[at] }));
    this.router = this.valuesOf('router')[0] as Router | undefined;
  }

  get plugins(): unknown[] {
    return this.#parts.flatMap(({ is, value }) =>
      is === 'plugins' ? (value as unknown[]) : /^(pinia|router|plugin)$/.test(is) ? [value] : [],
    );
  }

  get components(): NamedValues {
    return Object.fromEntries(
      this.#parts.filter(({ is }) => is === 'component').map(({ name, value }) => [name, value]),
    );
  }

  valuesOf(role: Role['is']): unknown[] {
    return this.#parts.filter(({ is }) => is === role).map(({ value }) => value);
  }

  /** Gives the address that it went to, if any. */
  async start({ stores = {}, route }: AppScenario): Promise<string | undefined> {
    for (const [name, store] of this.#stores())
      if (Object.keys(stores[name] ?? {}).length > 0) store().$patch(stores[name]!);
    return route && this.go(route);
  }

  async go(visit: Visit): Promise<string> {
    // No route matches an empty parameter. What is no error is neither pinned nor reported.
    if (Object.values(visit.params ?? {}).includes('')) throw { unfit: visit };
    const url = urlOf(visit);
    await this.router!.push(url);
    return url;
  }

  /** What a subject may have changed around itself. */
  read(): { route?: string; stores: NamedValues } {
    const stores = this.#stores().map(([name, store]) => [name, this.plain(store().$state)]);
    return { route: this.router?.currentRoute.value.fullPath, stores: Object.fromEntries(stores) as NamedValues };
  }

  /** A copy with no proxies, which later changes leave alone. */
  plain(value: unknown, depth = 0): unknown {
    if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return value;
    // A test that compared this would have to know how Vue builds a ref.
    if (this.#vue.isRef(value)) return () => {};
    if (Array.isArray(value)) return Array.from(value, (item) => this.plain(item, depth + 1));
    if (Object.getPrototypeOf(value) !== Object.prototype) return this.#vue.toRaw(value);
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, this.plain(inner, depth + 1)]));
  }

  #stores(): [string, () => Store][] {
    return this.#parts.filter(({ is }) => is === 'store').map(({ name, value }) => [name, value as () => Store]);
  }
}
