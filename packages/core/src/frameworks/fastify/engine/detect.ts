import { ts } from 'ts-morph';
import { valueOf } from '../../../engine/analysis/definitions.ts';
import { returnedBy } from '../../../engine/analysis/returns.ts';
import { argumentsOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { SplitSubjects } from '../../../engine/analysis/split-subjects.ts';
import { implementationOf, type FoundSubject } from '../../../engine/analysis/subjects.ts';
import { blank, memberOf, UsageReader, type ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import type { Detection, DetectionContext } from '../../../engine/seams/framework.ts';
import { isInstalled } from '../../../shared/manifest.ts';
import { isFunctionNode, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import type { Route } from '../../http/engine/routes.ts';
import { givenShape, routeSubjects, type RouteUsage, type Served } from '../../http/engine/subjects.ts';
import { chainOf } from '../../schemas/engine/structure.ts';
import { SENSIBLE, ZOD_PROVIDER, type FastifyDetails } from '../scenario.ts';
import { pluginAt, routeReader } from './routes.ts';

const HTTP_ERRORS =
  'badRequest|unauthorized|paymentRequired|forbidden|notFound|methodNotAllowed|notAcceptable|conflict|gone|payloadTooLarge|unsupportedMediaType|unprocessableEntity|tooManyRequests|internalServerError|notImplemented|badGateway|serviceUnavailable';
/** What Fastify itself, or its package of HTTP errors, puts on each object. */
const OWN_MEMBERS = {
  decorators:
    /^(get|head|post|put|patch|delete|options|all|route|register|(add|set|has|get|remove)[A-Z]\w+(Hook|Schemas?|Handler|Compiler|Parsers?|Decorator|Plugin)|add(Hook|Schema)|decorate\w*|log|after|ready|withTypeProvider|prefix|server|inject|listen|close|httpErrors|assert|to)$/,
  request:
    /^(body|query|params|headers|raw|url|method|ips?|id|log|host(name)?|protocol|port|originalUrl|routeOptions|server|socket|validationError)$/,
  reply: new RegExp(
    `^(code|status(Code)?|send|sent|(get|has|remove)?[hH]eaders?|type|redirect|raw|log|request|server|hijack|callNotFound|elapsedTime|then|${HTTP_ERRORS})$`,
  ),
};

const NEEDS = { packages: [], imports: [] };

type Plugin = Served & { plugin?: FunctionNode; details: FastifyDetails };

/** Finds plugins, with their routes, hooks and decorators, and apps, whether exported ready-made or by a factory. */
export function subjectsIn(context: DetectionContext): SplitSubjects {
  const { table, loaded } = context;
  const { checker } = table;
  const reader = routeReader(checker);

  function servedBy({ subject, declaration }: FoundSubject): Plugin | undefined {
    const value = valueOf(checker, declaration) ?? declaration;
    const made = reader.originOf(declaration);
    const plugin = reader.kindOf(made) ? undefined : pluginAt(checker, value);
    const origin = plugin?.parameters[0] ?? (reader.kindOf(made) && made);
    if (!origin) return undefined;
    const own = reader.routesOf(origin);
    const calls = reader.callsOn(origin);
    // A function that only reads from the app, as one that works out a plugin's options does, is called like any other.
    if (plugin && calls.length === 0 && returnedBy(plugin).length > 0) return undefined;
    const hooks = calls.filter(
      (call) => call.name === 'addHook' && /^(onRequest|pre[HV])/.test(reader.textOf(call.args[0]) ?? ''),
    );
    const lacksRoutes = own.length === 0 && hooks.length > 0;
    // Hooks may treat some paths differently.
    const paths = hooks.flatMap(({ node }) =>
      [...node.getText().matchAll(/['"](\/[\w/-]+)['"]/g)].map(([, path]) => path!),
    );
    const probes = [...new Set(['/', ...paths])].map((path) => ({
      method: 'get',
      path,
      node: hooks[0]?.node as ts.Node,
      steps: hooks.map(({ args }) => args[1]!),
    }));
    const isZod = ({ schemas = {} }: Route): boolean =>
      Object.values(schemas).some((schema) => chainOf(checker, schema)?.library === 'zod');
    const usesErrors = loaded.some(({ text }) => new RegExp(`\\.(httpErrors|assert|${HTTP_ERRORS})\\b`).test(text));
    const wanted = [...(usesErrors ? [SENSIBLE] : []), ...(own.some(isZod) ? [ZOD_PROVIDER] : [])];
    const options = ts.isCallExpression(value) ? reader.entriesOf(value.arguments[1]) : undefined;
    return {
      kind: plugin ? 'plugin' : 'app',
      plugin,
      routes: lacksRoutes ? probes : own,
      factory: !plugin && isFunctionNode(declaration) ? subject.signatures[0] : undefined,
      isWhole: !plugin && own.length > 0,
      details: {
        packages: wanted.filter((name) => isInstalled(name, origin.getSourceFile().fileName)),
        isCalled: own.length === 0 || options?.has('dependencies') === true,
        lacksRoutes,
        handlesErrors: !plugin || calls.some(({ name }) => name === 'setErrorHandler'),
      },
    };
  }

  /** The functions of this file that a plugin decorates its app with, by themselves or as methods. */
  function decoratorsOf(origin: ts.Node): { member: string[]; node: FunctionNode }[] {
    return reader.callsOn(origin).flatMap(({ name, args: [key, value] }) => {
      const decorator = name === 'decorate' ? reader.textOf(key) : undefined;
      if (!decorator || !value) return [];
      const methods = checker
        .getTypeAtLocation(value)
        .getProperties()
        .map((each) => ({ member: [decorator, each.name], node: implementationOf(checker, each) }));
      const isFunction = checker.getTypeAtLocation(value).getCallSignatures().length > 0;
      const all = isFunction ? [{ member: [decorator], node: reader.functionsIn(value)[0] }] : methods;
      return all.flatMap(({ member, node }) =>
        node?.getSourceFile() === origin.getSourceFile() ? [{ member, node }] : [],
      );
    });
  }

  /** What a plugin takes from its app and its options, outside the `others` of its functions. */
  function suppliedTo(
    plugin: FunctionNode | undefined,
    others: ts.Node[],
  ): { decorators: ValueUsage; options: ValueUsage } {
    const [decorators, options] = [blank(), blank()];
    if (!plugin) return { decorators, options };
    const usage = new UsageReader(checker, { ignored: others });
    const [app, given] = plugin.parameters;
    usage.followSupplied(app!.name, decorators);
    if (given) usage.followSupplied(given.name, options);
    for (const { name, args } of reader.callsOn(app!))
      if (name === 'decorate') decorators.members.delete(reader.textOf(args[0]) ?? '');
    return { decorators: withoutOwn('decorators', decorators), options };
  }

  function usageOf(handlers: FunctionNode[], route: Route, served: Served): RouteUsage {
    const { plugin, routes } = served as Plugin;
    const [request, reply] = [blank(), blank()];
    for (const { parameters } of handlers)
      [request, reply].forEach(
        (usage, at) => parameters[at] && new UsageReader(checker).followSupplied(parameters[at].name, usage),
      );
    const others = routes
      .flatMap(({ steps }) => steps.flatMap((step) => reader.functionsIn(step)))
      .filter((each) => !handlers.includes(each));
    const { decorators, options } = suppliedTo(plugin, others);
    for (const [name, usage] of withoutOwn('decorators', request.members.get('server') ?? blank()).members)
      decorators.members.set(name, usage);
    // A decorator that is given as a hook, such as one that authenticates, lets the request through.
    for (const step of routes.flatMap(({ steps }) => steps.slice(0, -1)))
      if (ts.isPropertyAccessExpression(step) && step.expression.getText() === plugin?.parameters[0]!.name.getText())
        Object.assign(memberOf(decorators, step.name.text), {
          ...blank(),
          kinds: new Set(['function']),
          declared: undefined,
          result: { ...blank(), isAwaited: true, isTaken: false },
        });
    const added = withoutOwn('request', request);
    for (const { body } of handlers.filter((each) => !reader.functionsIn(route.steps.at(-1)!).includes(each)))
      walk(
        body,
        (node) =>
          void added.members.delete(
            /^\w+\.(\w+) = /.exec(ts.isBinaryExpression(node) ? node.getText() : '')?.[1] ?? '',
          ),
      );
    return {
      request: Object.fromEntries(request.members),
      given: plugin ? { decorators, options, request: added, reply: withoutOwn('reply', reply) } : {},
    };
  }

  function othersIn(found: FoundSubject, served: Served): [FoundSubject, Detection][] {
    const { plugin, details } = served as Plugin;
    const decorators = plugin && details.isCalled ? decoratorsOf(plugin.parameters[0]!) : [];
    return decorators.map(({ member, node }) => {
      const [signature] = table.signatures([checker.getSignatureFromDeclaration(node)!]);
      const given = suppliedTo(
        plugin,
        decorators.flatMap((other) =>
          node.getText().includes(`this.${other.member.at(-1)}(`) || other.node === node ? [] : [other.node],
        ),
      );
      return [
        { ...found, subject: { ...found.subject, titles: member, use: 'call' } },
        {
          kind: 'decorator',
          scenario: record(table, [
            { name: 'given', shape: givenShape(table, given) },
            { name: 'args', shape: argumentsOf(table, signature!) },
          ]),
          code: node,
          needs: NEEDS,
          details: { ...details, member, memberParameters: signature!.parameters.map(({ name }) => name) },
        },
      ];
    });
  }

  return routeSubjects(context, { reader, needs: NEEDS, servedBy, usageOf, othersIn });
}

/** Only the members that the application must supply, and that the code at hand uses. */
function withoutOwn(owner: keyof typeof OWN_MEMBERS, { members }: ValueUsage): ValueUsage {
  const supplied = [...members].filter(
    ([name, { isTaken }]) => isTaken !== undefined && !OWN_MEMBERS[owner].test(name),
  );
  return { ...blank(), members: new Map(supplied) };
}
