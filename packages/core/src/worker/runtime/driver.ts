import type { CollectedFile, Host } from '../../host/worker/host.ts';
import { loadedModules } from '../../host/worker/modules.ts';
import { vi } from '../../host/worker/vitest.ts';
import { setSetupFiles } from './guards/touches.ts';
import { survivorsOf, type StaleSources } from './modules.ts';
import { resetMachine } from './outside/machine.ts';
import { realEnv, resetVariables } from './outside/variables.ts';
import { runtime } from './probe.ts';
import { Timers } from './timers.ts';

/** What a job loads and runs code through. It clears what one collection would leave to the next. */
export class Driver {
  readonly timers = new Timers();
  readonly #host: Host;
  readonly #onFreshStart: () => void;
  #environment = { ...realEnv };

  /** Make it before the set-up files run. `onFreshStart` is called when every module is about to be loaded anew. */
  constructor(host: Host, onFreshStart: () => void) {
    this.#host = host;
    this.#onFreshStart = onFreshStart;
    this.timers.watch();
    setSetupFiles(host.setupFiles);
  }

  /** Sources can outlive a collection only if no set-up file or mock has had a hand in them. */
  get mayKeepSources(): boolean {
    return this.#host.setupFiles.length === 0 && !loadedModules().some(({ isMock }) => isMock);
  }

  /** Runs the set-up files again, and collects a test file. */
  async collect(path: string, stale: StaleSources = 'all'): Promise<CollectedFile> {
    await this.#host.dropFixtures();
    this.tidy();
    clearWebStorage();
    runtime.dirty.clear();
    if (stale !== 'all') return this.#host.collect(path, survivorsOf(stale));
    this.#onFreshStart();
    // A package's objects outlive a collection, and what an earlier job noted of them must not sway this one.
    runtime.shared = new WeakMap();
    return this.#host.collect(path);
  }

  /** Whether the set-up files load as things stand. */
  async canSetUp(): Promise<boolean> {
    return this.#host.setupFiles.length === 0 || (await this.collect(this.#host.blankFile)).loadError === undefined;
  }

  /** Sets for good those of `variables` that are unset, if the set-up files then load. Gives the ones that it set. */
  async setUpWith(variables: Record<string, string>): Promise<Record<string, string>> {
    const unset = Object.fromEntries(Object.entries(variables).filter(([name]) => !(name in this.#environment)));
    if (Object.keys(unset).length === 0 || !(await this.withVariables(unset, () => this.canSetUp()))) return {};
    Object.assign(this.#environment, unset);
    return unset;
  }

  importModule(path: string): Promise<Record<string, unknown>> {
    return this.#host.importModule(path);
  }

  /** Makes the next import of these files fetch their text again. */
  forget(paths: string[]): void {
    this.#host.forget(paths);
  }

  /** Undoes what tests leave behind in the process. */
  tidy(): void {
    vi.useRealTimers();
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    vi.unstubAllGlobals();
    this.timers.clear();
    resetVariables(this.#environment);
    resetMachine();
    clearDocument();
  }

  /** Runs `work` on a machine that has these variables, from its next collection on. */
  async withVariables<T>(variables: Record<string, string | undefined>, work: () => Promise<T>): Promise<T> {
    const usual = this.#environment;
    this.#environment = { ...usual, ...variables };
    try {
      return await work();
    } finally {
      resetVariables((this.#environment = usual));
    }
  }
}

interface Page {
  body?: { textContent: string };
  head?: { querySelectorAll?(selector: string): Iterable<{ remove(): void }> };
}

export function clearBody(): void {
  const { document } = globalThis as { document?: Page };
  // The jsdom of Jest 26 has no `replaceChildren`.
  if (document?.body) document.body.textContent = '';
}

/** Style sheets stay, since the package that added one will not do so again. */
function clearDocument(): void {
  const { document } = globalThis as { document?: Page };
  clearBody();
  for (const element of document?.head?.querySelectorAll?.('title, meta, link, base') ?? []) element.remove();
}

/** Each test file expects a window of its own, but a worker keeps one. */
function clearWebStorage(): void {
  if (!('document' in globalThis)) return;
  for (const name of ['localStorage', 'sessionStorage']) {
    try {
      (Reflect.get(globalThis, name) as { clear(): void }).clear();
    } catch {
      // A page with no origin has no storage, and a test's stand-in may lack the method.
    }
  }
}
