import { nextTurn, real } from '../../../host/worker/vitest.ts';
import { messageOf } from '../../../shared/errors.ts';
import { inOrder } from '../../../shared/scenarios.ts';
import { isCrash } from '../../../worker/runtime/crashes.ts';
import type { DrivenValue, ScenarioDriver } from '../../../worker/seams/framework.ts';
import {
  ROUTE_PARAMETER,
  type RouteOutcome,
  type RouteRequest,
  type RouteScenario,
  type SentRequest,
} from '../scenario.ts';

/** Turns of the event loop after which a request is taken to be left unanswered. */
const MAX_TURNS = 25;
const ROUTINE_HEADERS =
  /^(date|etag|content-(length|type|security-policy)|connection|keep-alive|transfer-encoding|vary|x-content-type-options|x-powered-by)$/;
const CRASH_MESSAGE = /Cannot (read|set|destructure) propert|is not (a function|iterable|a constructor)/;

export interface RawResponse {
  status: number;
  headers: Record<string, unknown>;
  text: string;
}

export interface ErrorLog {
  /** Those that the subject may have handled itself. */
  seen: unknown[];
  /** Those that it left for the application's handler. */
  left: unknown[];
}

/** A subject, ready for requests. */
export interface Server {
  /** After an error, the response has the status that the subject had set, or else 200. */
  keepsStatus?: boolean;
  send(request: SentRequest): Promise<RawResponse>;
  close?(): unknown;
}

/** Runs a scenario's requests. A framework says how to serve its subject, and reports each error of a handler. */
export abstract class RouteDriver implements ScenarioDriver<SentRequest[]> {
  readonly needsRealTimers = true;
  trace: SentRequest[] = [];

  protected abstract serve(
    subject: unknown,
    driven: DrivenValue,
    scenario: RouteScenario,
    errors: ErrorLog,
  ): Server | Promise<Server>;

  async run(driven: DrivenValue, scenario: RouteScenario): Promise<object> {
    const { drive, value } = driven;
    this.trace = [];
    return withRealTurns(async () => {
      const make = value as (...args: unknown[]) => unknown;
      const subject = drive.parameters ? await settled(make(...inOrder(drive.parameters, scenario.args))) : value;
      const errors: ErrorLog = { seen: [], left: [] };
      const server = await settled(this.serve(subject, driven, scenario, errors)).catch((error: unknown) => {
        // It lacks something that the application gives it, which is no behaviour to record.
        throw crashOf(messageOf(error));
      });
      this.trace = [...(scenario.earlier ?? []), scenario.request].map(concrete);
      try {
        let response!: RawResponse;
        for (const request of this.trace) {
          if (errors.left.length > 0) throw crashOf('An earlier request failed.');
          response = await settled(server.send(request));
        }
        await nextTurn();
        // An error handler would turn a crash into a tidy 500, which must not be recorded as intended.
        const crash = [...errors.seen, ...errors.left].find(isCrash);
        if (crash || CRASH_MESSAGE.test(response.text)) throw crash ?? crashOf(response.text);
        if (errors.left.length === 0) return outcomeOf(response);
        const isSet = server.keepsStatus && response.status !== 200;
        return { error: fieldsOf(errors.left[0]), ...(isSet && { status: response.status }) };
      } finally {
        server.close?.();
      }
    });
  }
}

/** An error that ends a run as a crash does, so that no test comes of it. */
export function crashOf(message: string): Error {
  return Object.setPrototypeOf(new Error(message), RangeError.prototype) as Error;
}

/** Servers wait for the next turn of the event loop all the time. */
export async function withRealTurns<T>(work: () => Promise<T>): Promise<T> {
  const fake = globalThis.setImmediate;
  globalThis.setImmediate = real.setImmediate;
  try {
    return await work();
  } finally {
    globalThis.setImmediate = fake;
  }
}

/** Awaits a value, but not for ever. */
export async function settled<T>(value: T | Promise<T>): Promise<T> {
  let outcome: PromiseSettledResult<T> | undefined;
  void Promise.allSettled([value]).then(([result]) => (outcome = result as PromiseSettledResult<T>));
  for (let turn = 0; turn < MAX_TURNS && !outcome; turn++) await nextTurn();
  if (!outcome) throw crashOf('The request got no response.');
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

function concrete({ route, params = {}, query = {}, headers = {}, body }: RouteRequest): SentRequest {
  const [method, pattern] = route.split(' ') as [string, string];
  const textOf = (value: unknown): string => (value instanceof Date ? value.toJSON() : String(value));
  const texts = (values: object): Record<string, string> =>
    Object.fromEntries(
      Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [[key, textOf(value)]])),
    );
  const segment = (name: string): string => encodeURIComponent(textOf(params[name])).replace(/^\.*$/, '1');
  const path = pattern
    .replace(ROUTE_PARAMETER, (_, name: string) => segment(name))
    .replace(/[{}]/g, '')
    .replaceAll('*', 'any');
  const search = String(new URLSearchParams(texts(query)));
  const sent = texts(headers);
  if (Object.values(sent).some((text) => /[^ -~]/.test(text))) throw crashOf('No client sends such a header.');
  return {
    method,
    url: search ? `${path}?${search}` : path,
    headers: sent,
    body: typeof body === 'object' && body !== null ? (JSON.parse(JSON.stringify(body)) as unknown) : undefined,
  };
}

function outcomeOf({ status, headers, text }: RawResponse): RouteOutcome {
  const isJson = /\bjson\b/.test(String(headers['content-type'])) && text !== '';
  // Express's own error page holds a stack trace.
  const isErrorPage = text.includes('<title>Error</title>');
  return {
    status,
    body: isJson ? (JSON.parse(text) as unknown) : undefined,
    text: isJson || isErrorPage ? undefined : text,
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !ROUTINE_HEADERS.test(name))),
  };
}

/** What an error handler goes by. Packages put a status on the prototype, and their internals in other objects. */
function fieldsOf(error: unknown): unknown {
  if (typeof error !== 'object' || error === null) return error;
  const fields = error as Record<string, unknown>;
  const own = Object.keys(fields).filter(
    (key) => typeof fields[key] !== 'object' && !/^(stack|name|expose|status(Code)?)$/.test(key),
  );
  const status = ['statusCode', 'status'].find((key) => fields[key] !== undefined) ?? [];
  return Object.fromEntries(
    [status, 'message', ...own]
      .flat()
      .flatMap((key) => (fields[key] === undefined || typeof fields[key] === 'function' ? [] : [[key, fields[key]]])),
  );
}
