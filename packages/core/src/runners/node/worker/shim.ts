// node:test's API on top of Vitest's globals. Mocks and assertions are Node's own.
import assert from 'node:assert';
import { createRequire } from 'node:module';
import type * as NodeTest from 'node:test';
import type * as Vitest from 'vitest';

type NodeBody = (context: object, done?: (error?: unknown) => void) => unknown;
type Declare = (...args: unknown[]) => void;

const vitest = globalThis as unknown as typeof Vitest;
export const { mock } = createRequire(import.meta.url)('node:test') as typeof NodeTest;
// The last file may have failed while it loaded, with its clock or spies still in place.
mock.reset();

/** The name, the options and the body are each optional. */
function partsOf(args: unknown[]): { name: string; isOff: boolean; body: NodeBody } {
  const body = (args.find((arg) => typeof arg === 'function') ?? (() => {})) as NodeBody;
  const { skip, todo } = (args.find((arg) => typeof arg === 'object') ?? {}) as NodeTest.TestOptions;
  return { name: typeof args[0] === 'string' ? args[0] : body.name, isOff: Boolean(skip || todo), body };
}

/** Subtests run one after another, as part of their parent. */
async function run(name: string, body: NodeBody, skip: () => void = () => {}): Promise<void> {
  const hooks: Record<'after' | 'beforeEach' | 'afterEach', NodeBody[]> = { after: [], beforeEach: [], afterEach: [] };
  let tracker: typeof mock | undefined;
  let subtests = Promise.resolve();
  const context = {
    name,
    assert,
    skip,
    todo: skip,
    signal: new AbortController().signal,
    diagnostic: () => {},
    plan: () => {},
    get mock() {
      return (tracker ??= new (mock.constructor as new () => typeof mock)());
    },
    before: (hook: NodeBody) => void (subtests = subtests.then(() => run(name, hook))),
    after: (hook: NodeBody) => hooks.after.push(hook),
    beforeEach: (hook: NodeBody) => hooks.beforeEach.push(hook),
    afterEach: (hook: NodeBody) => hooks.afterEach.push(hook),
    test(...args: unknown[]) {
      const subtest = partsOf(args);
      for (const step of subtest.isOff ? [] : [...hooks.beforeEach, subtest.body, ...hooks.afterEach])
        subtests = subtests.then(() => run(subtest.name, step));
      return subtests;
    },
  };
  try {
    await (body.length < 2
      ? body(context)
      : new Promise<void>((resolve, reject) => void body(context, (error) => (error ? reject(error) : resolve()))));
    await subtests;
  } finally {
    for (const hook of hooks.after) await hook(context);
    tracker?.reset();
  }
}

function declarer(declare: (name: string, isOff: boolean, body: NodeBody) => void): Declare {
  const withMode =
    (isSkipped: boolean): Declare =>
    (...args) => {
      const { name, isOff, body } = partsOf(args);
      declare(name, isOff || isSkipped, body);
    };
  return Object.assign(withMode(false), { only: withMode(false), skip: withMode(true), todo: withMode(true) });
}

function hookOf(register: (hook: () => Promise<void>) => void): (hook: NodeBody) => void {
  return (hook) => register(() => run('', hook));
}

export const describe = declarer((name, isOff, body) =>
  vitest.describe(name, { skip: isOff }, async () => void (await body({ name }))),
);
export const test = declarer((name, isOff, body) =>
  vitest.test(name, { skip: isOff }, ({ skip }) => run(name, body, skip)),
);
export const suite = describe;
export const it = test;
export const before = hookOf(vitest.beforeAll);
export const after = hookOf(vitest.afterAll);
export const beforeEach = hookOf(vitest.beforeEach);
export const afterEach = hookOf(vitest.afterEach);

export default Object.assign(test, { describe, suite, test, it, before, after, beforeEach, afterEach, mock });
Object.assign(globalThis, { __testwrightShim: test });
