// Jest's API on top of Vitest's globals. A worker loads it as a set-up file, and in place of `@jest/globals`.
import Module, { createRequire, isBuiltin } from 'node:module';
import type * as Vitest from 'vitest';
import { readJestSnapshots } from './snapshots.ts';

type JestBody = (...args: unknown[]) => unknown;

const globals = globalThis as unknown as typeof Vitest & { __testwrightShim?: { vitest: typeof Vitest } };
// This file runs before each collection, when the globals are those that it made the time before.
const vitest = globals.__testwrightShim?.vitest ?? originalsOf(globals);
const { vi } = vitest;
const replaced: (() => void)[] = [];

function originalsOf({
  vi,
  expect,
  describe,
  it,
  beforeAll,
  afterAll,
  beforeEach,
  afterEach,
}: typeof Vitest): typeof Vitest {
  return { vi, expect, describe, it, beforeAll, afterAll, beforeEach, afterEach } as typeof Vitest;
}

/** A body that takes a parameter waits for it to be called, where Vitest would pass a context. */
function withDone(body: unknown): unknown {
  if (typeof body !== 'function' || body.length === 0) return body;
  return () =>
    new Promise<void>((resolve, reject) => void body((error: unknown) => (error ? reject(error) : resolve())));
}

function adapted<T extends object>(api: T): T {
  return new Proxy(api, {
    apply: (target, self, args: unknown[]) => Reflect.apply(target as JestBody, self, args.map(withDone)),
    get: (target, key) => Reflect.get(target, key === 'failing' ? 'fails' : key),
  });
}

export const jest: object = {
  ...vi,
  disableAutomock: (): object => jest,
  setTimeout: (testTimeout: number): void => vi.setConfig({ testTimeout }),
  replaceProperty(owner: Record<string, unknown>, key: string, value: unknown): { restore(): void } {
    const original = owner[key];
    const restore = (): void => void (owner[key] = original);
    replaced.unshift(restore);
    owner[key] = value;
    return { restore };
  },
  restoreAllMocks(): void {
    for (const restore of replaced.splice(0)) restore();
    vi.restoreAllMocks();
  },
};

export const { describe, expect }: typeof Vitest = vitest;
export const it: typeof Vitest.it = adapted(vitest.it);
export const test: typeof it = it;
export const beforeAll: typeof Vitest.beforeAll = adapted(vitest.beforeAll);
export const afterAll: typeof Vitest.afterAll = adapted(vitest.afterAll);
export const beforeEach: typeof Vitest.beforeEach = adapted(vitest.beforeEach);
export const afterEach: typeof Vitest.afterEach = adapted(vitest.afterEach);

/** In Jest an export that a mock lacks is undefined, where Vitest would throw. */
function asEsModule(made: object): object {
  return new Proxy(made, { has: () => true });
}

/** What a `jest.mock` factory gives is CommonJS unless it says otherwise. */
function asModule(made: { __esModule?: boolean }): object {
  return asEsModule(made.__esModule ? made : { default: made, ...made });
}

/** What `require` gives for an imported module. A CommonJS one has no `default`, which a mock that spreads it would keep. */
function asRequired(namespace: { default?: unknown }, specifier: string, importer: string): unknown {
  if (isBuiltin(specifier)) return namespace.default;
  const require = createRequire(importer);
  try {
    const loaded = require.cache[require.resolve(specifier)];
    return loaded && loaded.exports === namespace.default ? loaded.exports : namespace;
  } catch {
    // Only Vite can resolve it.
    return namespace;
  }
}

/** What tells modules apart. A path that only Vite can resolve stands for itself. */
function targetOf(specifier: string, importer: string): string {
  try {
    return specifier.startsWith('.') ? createRequire(importer).resolve(specifier) : specifier;
  } catch {
    return `${importer} ${specifier}`;
  }
}

/** Jest's mock of a module also serves `require()`. The worker undoes this before each collection. */
function mockRequired(specifier: string, testFile: string, factory: (api: object) => unknown): void {
  const { prototype } = Module;
  const load = prototype.require;
  const requireActual = (id: string): unknown => load.call(new Module(testFile), createRequire(testFile).resolve(id));
  let made: unknown;
  prototype.require = function (id) {
    if ((this.filename ?? 'node_modules').includes('node_modules')) return load.call(this, id);
    if (targetOf(id, this.filename) !== targetOf(specifier, testFile)) return load.call(this, id);
    return (made ??= factory({ ...jest, requireActual }));
  };
}

readJestSnapshots(vitest);

const api = { jest, describe, expect, it, test, beforeAll, afterAll, beforeEach, afterEach };
// Packages that extend Jest load it for themselves, and the real one throws outside Jest.
try {
  const path = createRequire(`${process.cwd()}/`).resolve('@jest/globals');
  createRequire(path).cache[path] = Object.assign(new Module(path), { exports: api, loaded: true });
} catch {
  // Then no package can.
}
const skips = { xit: it.skip, xtest: it.skip, xdescribe: describe.skip };
Object.assign(globalThis, api, skips, {
  __testwrightShim: { ...api, vitest, asModule, asEsModule, asRequired, mockRequired },
});
