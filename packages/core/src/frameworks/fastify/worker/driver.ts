import { createRequire } from 'node:module';
import { inOrder, type NamedValues } from '../../../shared/scenarios.ts';
import type { DrivenValue, WorkerFramework } from '../../../worker/seams/framework.ts';
import type { RouteScenario } from '../../http/scenario.ts';
import {
  crashOf,
  RouteDriver,
  settled,
  withRealTurns,
  type ErrorLog,
  type Server,
} from '../../http/worker/exchange.ts';
import { FASTIFY, SENSIBLE, ZOD_PROVIDER, type FastifyDetails } from '../scenario.ts';

type Callable = (...args: unknown[]) => unknown;
type Compiler = (route: { schema: unknown; httpPart?: string }) => unknown;
type CompilerBuilder = (shared: unknown, options: unknown) => Compiler;

interface App extends Record<
  'register' | 'decorate' | 'get' | 'ready' | `set${'Validator' | 'Serializer'}Compiler`,
  Callable
> {
  addHook(name: string, hook: (...args: never[]) => void): void;
  inject(options: object): Promise<{ statusCode: number; headers: NamedValues; body: string }>;
}

export const fastify: WorkerFramework = { name: FASTIFY, open: ({ path }) => new FastifyDriver(path) };

class FastifyDriver extends RouteDriver {
  readonly #require: NodeJS.Require;
  readonly #make: () => App;

  constructor(source: string) {
    super();
    this.#require = createRequire(source);
    const own = createRequire(this.#require.resolve('fastify'));
    const compilersFactory = {
      buildValidator: cached((own('@fastify/ajv-compiler') as () => CompilerBuilder)()),
      buildSerializer: cached((own('@fastify/fast-json-stringify-compiler') as () => CompilerBuilder)()),
    };
    const make = this.#require('fastify') as (options: object) => App;
    this.#make = () => make({ schemaController: { compilersFactory }, pluginTimeout: 0 });
  }

  override async run(driven: DrivenValue, scenario: RouteScenario): Promise<object> {
    const details = driven.drive.details as FastifyDetails;
    const { member, memberParameters } = details;
    if (!member) return super.run(driven, scenario);
    return withRealTurns(async () => {
      const app = await settled(this.#around(driven.value, details, scenario, { seen: [], left: [] }));
      const owner = member.slice(0, -1).reduce<object>((each, key) => Reflect.get(each, key), app.instance);
      const args = inOrder(memberParameters, scenario.args);
      return { value: await settled(Reflect.apply(Reflect.get(owner, member.at(-1)!), owner, args)) };
    });
  }

  protected async serve(
    subject: unknown,
    { drive }: DrivenValue,
    scenario: RouteScenario,
    errors: ErrorLog,
  ): Promise<Server> {
    const app =
      drive.kind === 'app'
        ? (subject as App)
        : (await this.#around(subject, drive.details as FastifyDetails, scenario, errors)).instance;
    await app.ready();
    return {
      async send({ method, url, headers, body }) {
        const response = await app.inject({ method, url, headers, payload: body });
        return { status: response.statusCode, headers: response.headers, text: response.body };
      },
    };
  }

  /** An app that is loading plugins can be awaited, so it travels in a box. */
  async #around(
    plugin: unknown,
    details: FastifyDetails,
    { given = {} }: RouteScenario,
    errors: ErrorLog,
  ): Promise<{ instance: App }> {
    const app = this.#make();
    if (details.packages.includes(SENSIBLE)) await app.register(this.#require(SENSIBLE));
    if (details.packages.includes(ZOD_PROVIDER)) {
      const { validatorCompiler, serializerCompiler } = this.#require(ZOD_PROVIDER) as NamedValues;
      app.setValidatorCompiler(validatorCompiler);
      app.setSerializerCompiler(serializerCompiler);
    }
    for (const [name, value] of Object.entries(given.decorators ?? {})) app.decorate(name, value);
    app.addHook('onRequest', (request: object, reply: object, done: Callable) => {
      Object.assign(request, given.request);
      Object.assign(reply, given.reply);
      done();
    });
    app.addHook('onError', (_request: object, _reply: object, error: object, done: Callable) => {
      // A mock's reply that the response schema refuses is a fault of the test.
      if ('serialization' in error) errors.seen.push(crashOf('A reply does not fit the response schema.'));
      (details.handlesErrors ? errors.seen : errors.left).push(error);
      done();
    });
    await (details.isCalled
      ? (plugin as Callable)(app, { ...given.options }, () => {})
      : app.register(plugin, { ...given.options }));
    if (details.lacksRoutes) app.get('*', () => 'OK');
    return { instance: app };
  }
}

/** Each run makes an app, and compiling its schemas anew would take many times as long as all the rest. */
function cached(build: CompilerBuilder): CompilerBuilder {
  const compiled = new Map<string, unknown>();
  return (shared, options) => (route) => {
    const key = JSON.stringify([shared, route.schema]);
    if (!compiled.has(key)) compiled.set(key, build(shared, options)(route));
    return compiled.get(key);
  };
}
