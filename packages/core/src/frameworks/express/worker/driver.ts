import { createServer, request as httpRequest, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import { duplexPair } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import type { DrivenValue, WorkerFramework } from '../../../worker/seams/framework.ts';
import type { RouteScenario, SentRequest } from '../../http/scenario.ts';
import { RouteDriver, type ErrorLog, type RawResponse, type Server } from '../../http/worker/exchange.ts';
import { EXPRESS } from '../scenario.ts';

type Next = (error?: unknown) => void;
type Router = {
  use(...handlers: unknown[]): Router;
  all(path: string, ...handlers: unknown[]): Router;
  stack: object[];
};
type Middleware = (request: unknown, response: unknown, next: Next) => unknown;

interface Express {
  (): RequestListener & Router;
  json(): unknown;
  Router(): Router;
}

export const express: WorkerFramework = { name: EXPRESS, open: ({ path }) => new ExpressDriver(path) };

/** Sends real HTTP, but through streams in memory, which is far quicker than a socket. */
class ExpressDriver extends RouteDriver {
  readonly #express: Express;
  readonly #layer: Record<string, Middleware>;

  constructor(source: string) {
    super();
    this.#express = createRequire(source)('express') as Express;
    this.#layer = Object.getPrototypeOf(this.#express.Router().use(() => {}).stack[0]) as Record<string, Middleware>;
  }

  protected serve(
    subject: unknown,
    { drive }: DrivenValue,
    { given, request }: RouteScenario,
    errors: ErrorLog,
  ): Server {
    const last = drive.kind === 'middleware' ? [(_: unknown, response: { end(): void }) => response.end()] : [];
    const isRouter = drive.kind === 'app' || drive.kind === 'router';
    const routes = isRouter ? subject : this.#express.Router().all(request.route.split(' ')[1]!, subject, ...last);

    const app =
      drive.kind === 'app' && !given?.request
        ? (subject as RequestListener)
        : this.#around(routes, given?.request, errors);
    // An error that the subject handles itself must be seen too, as it may be a crash.
    const key = 'handleRequest' in this.#layer ? 'handleRequest' : 'handle_request';
    const handle = this.#layer[key]!;
    this.#layer[key] = function (incoming, outgoing, next) {
      return handle.call(this, incoming, outgoing, (error) => {
        errors.seen.push(error);
        next(error);
      });
    };
    const streams: { destroy(): void }[] = [];
    return {
      keepsStatus: true,
      send: (each) => send(app, each, streams),
      close: () => {
        this.#layer[key] = handle;
        for (const stream of streams) stream.destroy();
      },
    };
  }

  #around(routes: unknown, added: object | undefined, errors: ErrorLog): RequestListener {
    const app = this.#express();
    const supply = (request: object, _response: unknown, next: Next): void => {
      Object.assign(request, added);
      next();
    };
    app.use(this.#express.json(), supply, routes);
    app.use((error: unknown, _request: unknown, response: { end(): void }, _next: Next) => {
      errors.left.push(error);
      response.end();
    });
    return app;
  }
}

function send(
  app: RequestListener,
  { method, url, headers, body }: SentRequest,
  streams: object[],
): Promise<RawResponse> {
  const [client, server] = duplexPair();
  streams.push(client, server);
  createServer(app).emit('connection', Object.assign(server, { remoteAddress: '127.0.0.1' }));
  const json = body === undefined ? undefined : JSON.stringify(body);
  const described = json && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(json) };
  return new Promise((resolve, reject) => {
    httpRequest({ method, path: url, headers: { ...headers, ...described }, createConnection: () => client as never })
      .on('response', (response) => {
        readText(response).then(
          (text) => resolve({ status: response.statusCode!, headers: response.headers, text }),
          reject,
        );
      })
      .on('error', () => {})
      .end(json);
  });
}
