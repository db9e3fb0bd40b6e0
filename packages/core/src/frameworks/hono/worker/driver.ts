import { createRequire } from 'node:module';
import type { DrivenValue, WorkerFramework } from '../../../worker/seams/framework.ts';
import type { RouteScenario } from '../../http/scenario.ts';
import { RouteDriver, type ErrorLog, type Server } from '../../http/worker/exchange.ts';
import { HONO, type HonoDetails } from '../scenario.ts';

interface Context {
  var: object;
  req: { addValidatedData(part: string, data: unknown): void };
  set(name: string, value: unknown): void;
  json(body: unknown): Response;
  body(body: null, status: number): Response;
}

type ErrorHandler = (error: unknown, context: Context) => unknown;

interface Hono {
  errorHandler: ErrorHandler;
  all(path: string, ...handlers: unknown[]): Hono;
  use(handler: (context: Context, next: () => unknown) => unknown): Hono;
  route(path: string, app: Hono): Hono;
  onError(handler: ErrorHandler): Hono;
  request(url: string, init: RequestInit, bindings: unknown): Response | Promise<Response>;
}

export const hono: WorkerFramework = { name: HONO, open: ({ path }) => new HonoDriver(path) };

class HonoDriver extends RouteDriver {
  readonly #Hono: new () => Hono;

  constructor(source: string) {
    super();
    this.#Hono = (createRequire(source)('hono') as { Hono: new () => Hono }).Hono;
  }

  protected serve(
    subject: unknown,
    { drive }: DrivenValue,
    { given = {}, request }: RouteScenario,
    errors: ErrorLog,
  ): Server {
    const last = drive.kind === 'middleware' ? [(context: Context) => context.json(context.var)] : [];
    const routes =
      drive.kind === 'app' ? (subject as Hono) : new this.#Hono().all(request.route.split(' ')[1]!, subject, ...last);
    const { isWhole } = drive.details as HonoDetails;
    const { errorHandler } = routes;
    // Hono tells its default handler by identity, and the copy that the source imports has another than this one.
    routes.errorHandler = (error, context) => {
      (isWhole ? errors.seen : errors.left).push(error);
      return isWhole ? errorHandler(error, context) : context.body(null, 500);
    };
    const app = isWhole && !given.variables ? routes : this.#around(routes, given, errors);
    return {
      async send({ method, url, headers, body }) {
        const json =
          body === undefined
            ? {}
            : { headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
        const response = await app.request(url, { method, headers, ...json }, given.bindings);
        return { status: response.status, headers: Object.fromEntries(response.headers), text: await response.text() };
      },
      close: () => (routes.errorHandler = errorHandler),
    };
  }

  #around(
    routes: Hono,
    { variables = {}, validated = {} }: NonNullable<RouteScenario['given']>,
    errors: ErrorLog,
  ): Hono {
    return new this.#Hono()
      .use((context, next) => {
        for (const [name, value] of Object.entries(variables)) context.set(name, value);
        for (const [part, data] of Object.entries(validated)) context.req.addValidatedData(part, data);
        return next();
      })
      .onError((error, context) => {
        errors.left.push(error);
        return context.body(null, 500);
      })
      .route('/', routes);
  }
}
