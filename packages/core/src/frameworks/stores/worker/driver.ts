import { runInThisContext } from 'node:vm';
import { inOrder, type NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, WorkerFramework } from '../../../worker/seams/framework.ts';
import { requestClass, storeOptionsFor, STORES, type StoreDetails, type StoreScenario } from '../scenario.ts';

type Callable = (...args: unknown[]) => unknown;

interface Store {
  getState(): NamedValues;
  getInitialState(): NamedValues;
  setState(state: NamedValues, replaces?: boolean): void;
}

interface Api {
  endpoints: Record<string, { initiate: Callable }>;
}

const optionsFor = runInThisContext(`(api) => (${storeOptionsFor('api')})`) as Callable;
const RUNS: Record<string, typeof runAction> = { action: runAction, thunk: runThunk, endpoint: runEndpoint };

export const stores: WorkerFramework = {
  name: STORES,
  open() {
    const driver = {
      trace: undefined,
      needsRealTimers: false,
      run(subject: DrivenValue, scenario: unknown): Promise<object> {
        driver.needsRealTimers = subject.drive.kind === 'endpoint';
        const { args } = scenario as StoreScenario;
        return RUNS[subject.drive.kind]!(subject, scenario as StoreScenario, inOrder(subject.drive.parameters, args));
      },
    };
    return driver;
  },
};

async function runAction({ drive, value }: DrivenValue, { state }: StoreScenario, args: unknown[]): Promise<object> {
  const store = value as Store;
  try {
    if (state) store.setState(state);
    const before = store.getState();
    const { path } = drive.details as StoreDetails;
    const action = path.reduce<unknown>((owner, key) => (owner as NamedValues)[key], before) as Callable;
    const result = action(...args);
    const returned = await result;
    const after = store.getState();
    const changed = Object.keys(after).filter((key) => after[key] !== before[key]);
    // What changed comes first, since a test asserts that even where no mutant shows.
    return {
      state: { ...Object.fromEntries(changed.map((key) => [key, after[key]])), ...after },
      returned,
      isAsync: result instanceof Promise,
    };
  } finally {
    store.setState(store.getInitialState(), true);
  }
}

async function runThunk({ value }: DrivenValue, { state }: StoreScenario, args: unknown[]): Promise<object> {
  const thunk = (value as Callable)(...args) as Callable;
  const { type, payload } = (await thunk(
    () => {},
    () => state,
    undefined,
  )) as NamedValues;
  return { action: { type, payload } };
}

async function runEndpoint(
  { drive, value, collaborators: [configureStore] }: DrivenValue,
  { body }: StoreScenario,
  args: unknown[],
): Promise<object> {
  const real = { fetch, Request };
  let sent: Request | undefined;
  Object.assign(globalThis, {
    Request: runInThisContext(`(${requestClass(() => '')})`) as unknown,
    fetch: (request: Request) => ((sent = request), Promise.resolve(Response.json(body ?? {}))),
  });
  try {
    const store = (configureStore as Callable)(optionsFor(value)) as { dispatch: Callable };
    const [name] = (drive.details as StoreDetails).path;
    const { data } = (await store.dispatch((value as Api).endpoints[name!]!.initiate(...args))) as NamedValues;
    if (!sent) return { data };
    const text = await sent.text();
    return { request: { method: sent.method, url: sent.url }, sent: text ? JSON.parse(text) : undefined, data };
  } finally {
    Object.assign(globalThis, real);
  }
}
