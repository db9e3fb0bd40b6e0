import { ts } from 'ts-morph';
import { definitionOf, valueOf } from '../../../engine/analysis/definitions.ts';
import { resolveAlias } from '../../../engine/analysis/exports.ts';
import { entriesOf } from '../../../engine/analysis/rows.ts';
import {
  accessedKey,
  isAccess,
  isFunctionNode,
  unwrap,
  walk,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { returnedBy } from '../../../engine/analysis/returns.ts';

export const METHODS = /^(get|post|put|patch|delete|all)$/;
const MAX_HOPS = 8;

export interface Route {
  method: string;
  path: string;
  /** The call that adds it. */
  node: ts.Node;
  /** The expressions that give its middleware and, last, its handler. */
  steps: ts.Expression[];
  /** The schemas that the framework itself applies, by the part of the request. */
  schemas?: Partial<Record<RequestPart, ts.Expression>>;
}

export type RequestPart = 'params' | 'query' | 'headers' | 'body';

/** What one call on a router does. Without a method, it adds middleware or mounts other routers. */
export type Registration = Pick<Route, 'steps' | 'schemas'> & {
  method?: string;
  path?: string;
  /** All later paths start with this one. */ isBase?: boolean;
};

export interface RouterCall {
  name: string;
  args: readonly ts.Expression[];
  /** The calls before it in its chain, nearest first. */
  before: { name: string; args: readonly ts.Expression[] }[];
}

/** How one framework makes routers and adds to them. */
export interface RouterApi {
  /** Which sort of router a call makes, if it makes one. */
  kindOf(call: ts.CallExpression | ts.NewExpression): string | undefined;
  /** The methods that give their router back. */
  chained: RegExp;
  registrationOf(call: RouterCall, reader: RouteReader): Registration | undefined;
  /** The router that a mounted expression adds its routes to, where that is not the expression's own value. */
  mountedAt?(step: ts.Expression): ts.Node | undefined;
}

/** Reads routes from the calls that set up routers and apps. A router is known by its origin: the call that makes it, or a parameter. */
export class RouteReader {
  readonly checker: ts.TypeChecker;
  readonly #api: RouterApi;
  /** For the call of a project's factory, the router that the factory makes. */
  readonly #bases = new Map<ts.Node, ts.Node>();

  constructor(checker: ts.TypeChecker, api: RouterApi) {
    this.checker = checker;
    this.#api = api;
  }

  /** The origin of the router that a node holds or returns. */
  originOf(node: ts.Node | undefined, hops = 0): ts.Node | undefined {
    if (!node || hops > MAX_HOPS) return undefined;
    const next = (other: ts.Node | undefined): ts.Node | undefined => this.originOf(other, hops + 1);
    if (isFunctionNode(node)) return returnedBy(node).map(next).find(Boolean);
    if (ts.isParameter(node)) return node;
    const given = valueOf(this.checker, node);
    if (given || !ts.isExpression(node)) return next(given);
    const value = unwrap(node);
    if (ts.isAwaitExpression(value)) return next(value.expression);
    if (!ts.isCallExpression(value) && !ts.isNewExpression(value)) {
      const symbol = this.checker.getSymbolAtLocation(value);
      return next(symbol && resolveAlias(this.checker, symbol).valueDeclaration);
    }
    const callee = value.expression;
    const owner =
      isAccess(callee) && this.#api.chained.test(accessedKey(callee) ?? '') && this.originOf(callee.expression, hops);
    if (owner) return owner;
    if (this.#api.kindOf(value)) return value;
    const factory = definitionOf(this.checker, callee);
    const base = isFunctionNode(factory) ? next(factory) : undefined;
    if (!base || ts.isParameter(base)) return undefined;
    this.#bases.set(value, base);
    return value;
  }

  kindOf(origin: ts.Node | undefined): string | undefined {
    if (!origin || ts.isParameter(origin)) return undefined;
    return this.#bases.has(origin)
      ? this.kindOf(this.#bases.get(origin))
      : this.#api.kindOf(origin as ts.CallExpression);
  }

  /** The calls on a router, in the order in which they are made, with those of the factory that made it. */
  callsOn(origin: ts.Node): (RouterCall & { node: ts.CallExpression })[] {
    const calls: ts.CallExpression[] = [];
    walk(ts.findAncestor(origin, isFunctionNode) ?? origin.getSourceFile(), (node) => {
      if (ts.isCallExpression(node) && isAccess(node.expression)) calls.push(node);
    });
    const ownerOf = (call: ts.CallExpression): ts.Expression =>
      unwrap((call.expression as ts.PropertyAccessExpression).expression);
    const linksOf = (node: ts.Expression): RouterCall['before'] =>
      ts.isCallExpression(node) && isAccess(node.expression)
        ? [{ name: accessedKey(node.expression) ?? '', args: node.arguments }, ...linksOf(ownerOf(node))]
        : [];
    const base = this.#bases.get(origin);
    // In a chain, the outer call is met first but made last.
    const own = calls.sort((a, b) => a.end - b.end).filter((call) => this.originOf(ownerOf(call)) === origin);
    return [
      ...(base ? this.callsOn(base) : []),
      ...own.flatMap((node) => {
        const [link, ...before] = linksOf(node);
        return this.#roundsOf(node.arguments).map((args) => ({ node, name: link!.name, args, before }));
      }),
    ];
  }

  routesOf(origin: ts.Node, mountPath = '', inherited: ts.Expression[] = [], depth = 0): Route[] {
    let prefix = mountPath;
    const routes: Route[] = [];
    const middleware: { path: string; steps: ts.Expression[] }[] = [];
    for (const call of this.callsOn(origin)) {
      const registration = this.#api.registrationOf(call, this);
      if (!registration) continue;
      const { method, steps, schemas } = registration;
      const path = `${prefix}/${registration.path ?? ''}`.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
      const earlier = [
        ...inherited,
        ...middleware.filter((each) => path.startsWith(each.path)).flatMap((each) => each.steps),
      ];
      if (registration.isBase) prefix = path;
      if (method) {
        routes.push({
          method: method === 'all' ? 'get' : method,
          path,
          node: call.node,
          steps: [...earlier, ...steps],
          schemas,
        });
        continue;
      }
      const routerAt = (step: ts.Expression): ts.Node | undefined =>
        this.#api.mountedAt?.(step) ?? (this.kindOf(this.originOf(step)) ? this.originOf(step) : undefined);
      const others = steps.filter((step) => !routerAt(step));
      const mounted = depth < MAX_HOPS ? steps.flatMap((step) => routerAt(step) ?? []) : [];
      for (const router of mounted) routes.push(...this.routesOf(router, path, [...earlier, ...others], depth + 1));
      if (mounted.length === 0) middleware.push({ path: path.replace(/\/?[*:].*/, ''), steps });
    }
    return routes;
  }

  textOf(expression: ts.Expression | undefined): string | undefined {
    const node = expression && definitionOf(this.checker, expression);
    if (node && ts.isStringLiteralLike(node)) return node.text;
    const type = expression && this.checker.getTypeAtLocation(expression);
    return type?.isStringLiteral() ? type.value : undefined;
  }

  /** The values of the object that an expression stands for. */
  entriesOf(expression: ts.Expression | undefined): Map<string, ts.Expression> {
    const node = expression && definitionOf(this.checker, expression);
    return node && ts.isObjectLiteralExpression(node) ? entriesOf(node) : new Map();
  }

  /** Looks into lists, wrappers such as `asyncHandler(fn)` or `fn.bind(this)`, and factories such as `allow('admin')`. */
  functionsIn(step: ts.Expression, depth = 0): FunctionNode[] {
    const node = definitionOf(this.checker, step);
    const inner = (each: ts.Expression): FunctionNode[] => (depth < MAX_HOPS ? this.functionsIn(each, depth + 1) : []);
    if (isFunctionNode(node)) return [node];
    if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(inner);
    if (ts.isObjectLiteralExpression(node)) return depth > 0 ? [...entriesOf(node).values()].flatMap(inner) : [];
    if (!ts.isCallExpression(node)) return [];
    if (isAccess(node.expression) && accessedKey(node.expression) === 'bind') return inner(node.expression.expression);
    return [...inner(node.expression).flatMap((factory) => returnedBy(factory)), ...node.arguments].flatMap(inner);
  }

  /** A call's arguments, once for each element if it is made in a loop over a list that is written out. */
  #roundsOf(args: readonly ts.Expression[]): (readonly ts.Expression[])[] {
    const loop = args[0] && ts.findAncestor(args[0], (node) => ts.isForOfStatement(node) || isFunctionNode(node));
    const each =
      loop && !ts.isForOfStatement(loop) && ts.isCallExpression(loop.parent) ? loop.parent.expression : undefined;
    const isForEach = each && isAccess(each) && accessedKey(each) === 'forEach';
    const source = isForEach ? each.expression : loop && ts.isForOfStatement(loop) ? loop.expression : undefined;
    const list = source && definitionOf(this.checker, source);
    if (!list || !ts.isArrayLiteralExpression(list)) return [args];
    const name = isForEach
      ? (loop as FunctionNode).parameters[0]?.name.getText()
      : (loop as ts.ForOfStatement).initializer.getText().replace(/^\w+ /, '');
    return list.elements.map((element) =>
      args.map((arg) => {
        if (arg.getText() === name) return element;
        const key =
          isAccess(arg) && arg.expression.getText() === name
            ? accessedKey(arg)
            : name?.startsWith('{') && arg.getText();
        return (key && this.entriesOf(element).get(key)) || arg;
      }),
    );
  }
}
