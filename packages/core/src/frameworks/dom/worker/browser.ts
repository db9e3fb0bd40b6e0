import { runInThisContext } from 'node:vm';
import {
  ELEMENT_METHODS,
  GLOBAL_STUBS,
  LOCATION_STUB,
  OBSERVED_GLOBALS,
  type BrowserSettings,
} from '../browser-stubs.ts';
import { isStyling } from '../class-names.ts';
import type { BrowserUse, DomDetails, Query } from '../scenario.ts';
import { browser } from './screen.ts';

type Callable = (...args: unknown[]) => unknown;
type Spy = Callable & { calls: unknown[][] };
type Members = Record<string, unknown>;

const ROOT_ATTRIBUTES = /^(dir|lang|data-.*)$/;
const STORAGES = ['localStorage', 'sessionStorage'] as const;

/** Vitest keeps every one of its own mocks for good, and a search makes thousands. */
function spy(implementation?: Callable): Spy {
  const calls: unknown[][] = [];
  return Object.assign((...args: unknown[]) => (calls.push(args), implementation?.(...args)), { calls });
}

const makers = new Map<string, Callable>();

function valueOf(code: string): unknown {
  if (!makers.has(code)) makers.set(code, runInThisContext(`(vi) => (${code})`) as Callable);
  return makers.get(code)!({ fn: spy });
}

/** The browser around one run: stubs what it lacks, notes what the run used, and shows what it left outside its elements. */
export class Browser {
  readonly use: BrowserUse = { globals: {}, methods: [], cookies: [], rootAttributes: [], stored: {} };
  readonly #undo: (() => void)[] = [];
  readonly #spies = new Map<string, Spy>();
  readonly #start = browser.location.href;
  readonly #realLocation = browser.location;
  readonly #rootBefore = browser.document.documentElement.getAttributeNames();

  constructor(settings: BrowserSettings, { leavesPage, logs }: DomDetails) {
    const { use } = this;
    for (const [name, codeFor] of Object.entries(GLOBAL_STUBS)) {
      const code = codeFor(settings);
      const stub = valueOf(code) as Spy;
      const note = (): unknown => (use.globals[name] = code);
      if (OBSERVED_GLOBALS.includes(name)) this.#spies.set(`window.${name}`, stub);
      this.#replace(
        globalThis,
        name,
        new Proxy(stub, {
          apply: (target, _, args) => (note(), target(...args)),
          construct: (target, args) => (note(), Reflect.construct(target, args) as object),
        }),
      );
    }
    for (const name of ELEMENT_METHODS.filter((each) => !(each in browser.Element.prototype)))
      this.#replace(browser.Element.prototype, name, () => void (use.methods.includes(name) || use.methods.push(name)));
    if (settings.innerWidth !== undefined) this.#stubGlobal('innerWidth', String(settings.innerWidth));
    if (leavesPage) {
      const location = this.#stubGlobal('location', LOCATION_STUB) as Record<string, Spy>;
      for (const name of ['assign', 'replace', 'reload']) this.#spies.set(`window.location.${name}`, location[name]!);
    }
    if (settings.stored !== undefined) this.#answerFirstRead(settings.stored);
    // Frames come by the real clock, so a run that saw one could not be repeated.
    this.#replace(globalThis, 'requestAnimationFrame', () => 0);
    // What a library complains of is no behaviour to assert.
    for (const method of logs ? [] : ['error', 'warn']) this.#replace(console, method, () => undefined);
  }

  /** Has a measure of the window that an event is about to change put back afterwards. */
  keep(measure: string | undefined): void {
    if (measure && !(measure in this.use.globals))
      this.#stubGlobal(measure, String(Reflect.get(globalThis, measure) ?? 0));
  }

  /** Keyed like the states of a screen. */
  states(): Members {
    const { document, location } = browser;
    const root = document.documentElement;
    const states: Members = {};
    const note = (by: Query['by'], text: string, name: string, value: unknown): void =>
      void (states[JSON.stringify([{ by, text }, name])] = value);
    if (document.title) note('document', '', '.title', document.title);
    for (const storage of STORAGES)
      for (const [key, value] of Object.entries({ ...browser[storage] })) note('storage', storage, key, String(value));
    for (const [name, value] of cookies()) note('cookie', '', name, value);
    for (const name of root.getAttributeNames())
      if (ROOT_ATTRIBUTES.test(name)) note('html', '', name, root.getAttribute(name));
    for (const name of root.classList) if (!isStyling(name)) note('html', '', `class ${name}`, true);
    if (location !== this.#realLocation) note('location', '', '.href', location.href);
    else if (location.href !== this.#start) note('location', '', '.pathname', location.pathname);
    for (const [name, { calls }] of this.#spies) if (calls.length > 0) note('spy', name, '', calls.at(-1));
    return states;
  }

  restore(): void {
    const { document } = browser;
    const root = document.documentElement;
    for (const undo of this.#undo.toReversed()) undo();
    this.use.cookies = cookies().map(([name]) => name);
    for (const name of this.use.cookies) document.cookie = `${name}=; max-age=0; path=/`;
    this.use.rootAttributes = root.getAttributeNames().filter((name) => !this.#rootBefore.includes(name));
    for (const name of this.use.rootAttributes) root.removeAttribute(name);
    this.use.changesUrl = browser.location.href !== this.#start;
    if (this.use.changesUrl) browser.history.replaceState(null, '', this.#start);
    this.use.usesSession = Object.keys(browser.sessionStorage ?? {}).length > 0;
    for (const storage of STORAGES) browser[storage]?.clear();
    if (document.title) document.title = '';
  }

  /** Keys are often computed, so only a run can tell which one a test must fill. */
  #answerFirstRead(value: string): void {
    const storage = browser.localStorage;
    if (!storage) return;
    const prototype = Object.getPrototypeOf(storage) as { getItem: Callable };
    const { getItem } = prototype;
    const { stored } = this.use;
    this.#replace(prototype, 'getItem', function (this: unknown, key: string) {
      if (this === storage && key && Object.keys(stored).length === 0) storage.setItem(key, (stored[key] = value));
      return getItem.call(this, key);
    });
  }

  #stubGlobal(name: string, code: string): unknown {
    const value = valueOf((this.use.globals[name] = code));
    this.#replace(globalThis, name, value);
    return value;
  }

  #replace(owner: object, key: string, value: unknown): void {
    const original = Object.getOwnPropertyDescriptor(owner, key);
    Object.defineProperty(owner, key, { value, configurable: true, writable: true });
    this.#undo.push(() =>
      original ? Object.defineProperty(owner, key, original) : Reflect.deleteProperty(owner, key),
    );
  }
}

function cookies(): [string, string][] {
  return [...browser.document.cookie.matchAll(/([^=; ]+)=([^;]*)/g)].map(([, name, value]) => [name!, value!]);
}
