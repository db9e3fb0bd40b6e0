import { ts } from 'ts-morph';
import { definitionOf, valueOf } from '../../../engine/analysis/definitions.ts';
import type { SplitSubjects } from '../../../engine/analysis/split-subjects.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import { blank, memberOf, UsageReader, type ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import type { DetectionContext } from '../../../engine/seams/framework.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { isFunctionNode, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { Guards } from '../../http/engine/guards.ts';
import { partNamed, routeFor, type RequestUsage } from '../../http/engine/requests.ts';
import { returnedBy } from '../../../engine/analysis/returns.ts';
import { METHODS, RouteReader, type Registration, type RouterApi } from '../../http/engine/routes.ts';
import { routeSubjects, type RouteUsage, type Served } from '../../http/engine/subjects.ts';
import { isSchema } from '../../schemas/engine/structure.ts';
import type { HonoDetails } from '../scenario.ts';

const isOfHono = (type: ts.Type, name: string): boolean =>
  type.symbol?.name === name &&
  /\/node_modules\/hono\//.test(type.symbol.declarations?.[0]?.getSourceFile().fileName ?? '');

function apiFor(checker: ts.TypeChecker): RouterApi {
  return {
    chained: /^(get|post|put|patch|delete|all|on|use|route|basePath|onError|notFound|openapi|doc\d*)$/,
    kindOf(call) {
      const from = importedNames(call.getSourceFile()).get(call.expression.getText());
      if (ts.isNewExpression(call))
        return from && /^(hono|@hono\/zod-openapi)(\/|$)/.test(from.specifier) && from.name.endsWith('Hono')
          ? 'app'
          : undefined;
      return call.expression.getText().endsWith('.createApp') && isOfHono(checker.getTypeAtLocation(call), 'Hono')
        ? 'app'
        : undefined;
    },
    registrationOf({ name, args, before }, reader) {
      if (name === 'openapi') return openApiRoute(reader, args);
      const method = name === 'on' ? reader.textOf(args[0])?.toLowerCase() : name;
      const rest = args.slice(name === 'on' ? 1 : 0);
      const own = reader.textOf(rest[0]);
      const steps = rest
        .slice(own === undefined ? 0 : 1)
        .map((step) => (ts.isSpreadElement(step) ? step.expression : step));
      if (name === 'basePath') return { path: own, steps, isBase: true };
      if (name === 'use' || name === 'route') return { path: own, steps };
      // A route with no path has that of the one before it.
      const path = own ?? before.map((link) => reader.textOf(link.args[0])).find((each) => each !== undefined) ?? '/';
      return method && METHODS.test(method) && steps.length > 0 ? { method, path, steps } : undefined;
    },
  };
}

/** As in `app.openapi(createRoute({ method, path, request }), handler)`. */
function openApiRoute(reader: RouteReader, [definition, handler]: readonly ts.Expression[]): Registration | undefined {
  const call = definition && definitionOf(reader.checker, definition);
  const entries = reader.entriesOf(call && ts.isCallExpression(call) ? call.arguments[0] : definition);
  const [method, path] = ['method', 'path'].map((key) => reader.textOf(entries.get(key)));
  if (!method || !path || !handler) return undefined;
  const schemas = [...reader.entriesOf(entries.get('request'))].flatMap(([key, value]) => {
    let schema: ts.Expression | undefined;
    walk(value, (node) => {
      if (!schema && ts.isExpression(node) && isSchema(reader.checker, node)) schema = node;
      return !schema;
    });
    return schema && partNamed(key) ? [[partNamed(key)!, schema] as const] : [];
  });
  const middleware = entries.get('middleware');
  const list = middleware && definitionOf(reader.checker, middleware);
  const before = list && ts.isArrayLiteralExpression(list) ? list.elements : middleware ? [middleware] : [];
  return {
    method,
    path: path.replace(/\{(\w+)\}/g, ':$1'),
    steps: [...before, handler],
    schemas: Object.fromEntries(schemas),
  };
}

/** Finds apps, whether exported ready-made or by a factory, and handlers and middleware by themselves. */
export function subjectsIn(context: DetectionContext): SplitSubjects {
  const { checker } = context.table;
  const reader = new RouteReader(checker, apiFor(checker));
  const takesContext = ({ parameters: [first] }: FunctionNode): boolean =>
    first !== undefined && isOfHono(checker.getTypeAtLocation(first), 'Context');
  const servedBy = ({ subject, declaration }: FoundSubject): Served | undefined => {
    const origin = reader.originOf(declaration);
    const factory = isFunctionNode(declaration) ? subject.signatures[0] : undefined;
    if (reader.kindOf(origin)) {
      const names = reader.callsOn(origin!).map(({ name }) => name);
      const details: HonoDetails = { isWhole: names.includes('onError') };
      return {
        kind: 'app',
        routes: reader.routesOf(origin!),
        factory,
        isWhole: names.includes('notFound') && details.isWhole,
        details,
      };
    }
    const isDirect = isFunctionNode(declaration) && takesContext(declaration);
    const step =
      isFunctionNode(declaration) && !isDirect
        ? returnedBy(declaration)[0]
        : (valueOf(checker, declaration) ?? declaration);
    const handler = step && reader.functionsIn(step as ts.Expression).find(takesContext);
    const [, second] = handler?.parameters.map(({ name }) => name.getText()) ?? [];
    // A helper that takes the context and more, or that gives no response, is called like any function.
    const responds =
      handler &&
      /\.(json|text|html|body|redirect|notFound)\(|new Response\(/.test(
        handler.body.getText().replace(/\.req\.\w+/g, ''),
      );
    if (!handler || (second === undefined ? !responds : !/^_?next$/.test(second))) return undefined;
    const route = routeFor(
      second ? '' : subject.titles.at(-1)!,
      step as ts.Expression,
      usageIn(checker, [handler], true).request,
    );
    return {
      kind: second ? 'middleware' : 'handler',
      routes: [route],
      factory: isDirect ? undefined : factory,
      isHandler: true,
    };
  };
  return routeSubjects(context, {
    reader,
    guards: new Guards(checker, context.loaded, ['c']),
    needs: { packages: [], imports: [] },
    servedBy,
    usageOf: (handlers, _, { isHandler = false }) => usageIn(checker, handlers, isHandler),
  });
}

/** `isAlone`: no validator runs before these, so what one would leave is given. */
function usageIn(checker: ts.TypeChecker, handlers: FunctionNode[], isAlone: boolean): RouteUsage {
  const reader = new UsageReader(checker);
  const request: RequestUsage = {};
  const given = { variables: blank(), bindings: blank(), validated: blank() };
  const assigned: string[] = [];
  for (const { parameters, body } of handlers) {
    const context = parameters[0]?.name.getText();
    walk(body, (node) => {
      const isCall = ts.isCallExpression(node);
      if (!isCall && !ts.isPropertyAccessExpression(node)) return;
      const [owner, ...keys] = (isCall ? node.expression : node).getText().replace(/\s/g, '').split('.');
      if (owner !== context) return;
      const [first] = isCall ? node.arguments : [];
      const key = first && ts.isStringLiteralLike(first) ? first.text : undefined;
      const usageOf = (): ValueUsage | undefined => {
        const member = keys.join('.');
        if (!isCall) return member === 'env' ? given.bindings : member === 'var' ? given.variables : undefined;
        if (member === 'set' && key) assigned.push(key);
        if (member === 'get') return key === undefined ? undefined : memberOf(given.variables, key);
        if (member === 'req.valid' && key && isAlone) return memberOf(given.validated, key);
        const part = /^req\.\w+$/.test(member) ? partNamed(member === 'req.valid' ? (key ?? '') : member) : undefined;
        const usage = part && (request[part] ??= blank());
        return usage && key !== undefined && member !== 'req.valid' ? memberOf(usage, key) : usage;
      };
      const usage = usageOf();
      if (usage) reader.readSupplied(node, usage);
    });
  }
  for (const key of assigned) given.variables.members.delete(key);
  return { request, given };
}
