import { createServer, request as httpRequest, type IncomingMessage, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import { duplexPair } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { nextTurn, real } from '../../../host/worker/vitest.ts';
import { inOrder } from '../../../shared/scenarios.ts';
import { isCrash } from '../../../worker/runtime/crashes.ts';
import type { DrivenValue, ScenarioDriver, WorkerFramework } from '../../../worker/seams/framework.ts';
import { EXPRESS, ROUTE_PARAMETER, type RouteRequest, type RouteScenario, type SentRequest } from '../scenario.ts';

type App = RequestListener & { use(...handlers: unknown[]): App };
type Factory = (...args: unknown[]) => unknown;
type Middleware = (request: unknown, response: unknown, next: (error: unknown) => void) => unknown;

interface Express {
  (): App;
  json(): unknown;
  Router(): { use(handler: () => void): { stack: object[] } };
}

/** What a test could assert about a response. */
interface RouteResponse {
  status: number;
  body?: unknown;
  text?: string;
  headers: Record<string, unknown>;
}

/** Turns of the event loop after which a request is taken to be left unanswered. */
const MAX_TURNS = 15;
const ROUTINE_HEADERS =
  /^(date|etag|content-(length|type|security-policy)|connection|keep-alive|transfer-encoding|vary|x-content-type-options)$/;

export const express: WorkerFramework = { name: EXPRESS, open: ({ path }) => new ExpressDriver(path) };

/** Sends requests to routers and apps: real HTTP, but through streams in memory, which is far quicker than a socket. */
class ExpressDriver implements ScenarioDriver<SentRequest[]> {
  readonly needsRealTimers = true;
  trace: SentRequest[] = [];
  readonly #express: Express;
  readonly #layer: Record<string, Middleware>;

  constructor(source: string) {
    this.#express = createRequire(source)('express') as Express;
    this.#layer = Object.getPrototypeOf(this.#express.Router().use(() => {}).stack[0]) as Record<string, Middleware>;
  }

  async run({ drive, value }: DrivenValue, { args, earlier = [], request }: RouteScenario): Promise<RouteResponse> {
    this.trace = [];
    const subject = drive.parameters ? (value as Factory)(...inOrder(drive.parameters, args)) : value;
    this.trace = [...earlier, request].map(concrete);
    // An error handler would turn a crash into a tidy 500, which must not be recorded as intended.
    let crash: unknown;
    const key = 'handleRequest' in this.#layer ? 'handleRequest' : 'handle_request';
    const [handle, fakeImmediate] = [this.#layer[key]!, globalThis.setImmediate];
    this.#layer[key] = function (incoming, outgoing, next) {
      return handle.call(this, incoming, outgoing, (error) => {
        if (isCrash(error)) crash = error;
        next(error);
      });
    };
    globalThis.setImmediate = real.setImmediate;
    try {
      const app = drive.kind === 'app' ? (subject as App) : this.#express().use(this.#express.json(), subject);
      let reply!: RouteResponse;
      for (const each of this.trace) {
        crash = undefined;
        reply = await send(app, each);
      }
      await nextTurn();
      if (crash) throw crash;
      return reply;
    } finally {
      this.#layer[key] = handle;
      globalThis.setImmediate = fakeImmediate;
    }
  }
}

function concrete({ route, params = {}, query = {}, headers = {}, body }: RouteRequest): SentRequest {
  const [method, pattern] = route.split(' ') as [string, string];
  const texts = (values: object): Record<string, string> =>
    Object.fromEntries(
      Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])),
    );
  const segment = (name: string): string => encodeURIComponent(String(params[name])).replace(/^\.*$/, '1');
  const path = pattern.replace(/[{}]/g, '').replace(ROUTE_PARAMETER, (_, name: string) => segment(name));
  const search = String(new URLSearchParams(texts(query)));
  return {
    method,
    url: search ? `${path}?${search}` : path,
    headers: texts(headers),
    body: typeof body === 'object' && body !== null ? (JSON.parse(JSON.stringify(body)) as unknown) : undefined,
  };
}

async function send(app: App, { method, url, headers, body }: SentRequest): Promise<RouteResponse> {
  const [client, server] = duplexPair();
  createServer(app).emit('connection', Object.assign(server, { remoteAddress: '127.0.0.1' }));
  let reply: RouteResponse | undefined;
  const json = body === undefined ? undefined : JSON.stringify(body);
  const described = json && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(json) };
  httpRequest({ method, path: url, headers: { ...headers, ...described }, createConnection: () => client as never })
    .on(
      'response',
      (response) =>
        void readText(response)
          .then((text) => (reply = replyOf(response, text)))
          .catch(() => {}),
    )
    .on('error', () => {})
    .end(json);
  for (let turn = 0; turn < MAX_TURNS && !reply; turn++) await nextTurn();
  client.destroy();
  server.destroy();
  if (!reply) throw new RangeError('The request got no response.');
  return reply;
}

function replyOf({ statusCode, headers }: IncomingMessage, text: string): RouteResponse {
  const isJson = /\bjson\b/.test(headers['content-type'] ?? '') && text !== '';
  // Express's own error page holds a stack trace.
  const isErrorPage = text.includes('<title>Error</title>');
  return {
    status: statusCode!,
    body: isJson ? (JSON.parse(text) as unknown) : undefined,
    text: isJson || isErrorPage ? undefined : text,
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !ROUTINE_HEADERS.test(name))),
  };
}
