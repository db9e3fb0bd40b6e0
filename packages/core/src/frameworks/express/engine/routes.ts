import { ts } from 'ts-morph';
import { resolveAlias } from '../../../engine/analysis/exports.ts';
import { implementationOf } from '../../../engine/analysis/subjects.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import {
  accessedKey,
  isAccess,
  isAssignment,
  isFunctionNode,
  unwrap,
  walk,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { returnedBy } from './returns.ts';

const METHODS = /^(get|post|put|patch|delete|all)$/;
const MAX_HOPS = 6;

export interface Route {
  method: string;
  path: string;
  /** With the middleware before it. */
  handlers: FunctionNode[];
}

/** Reads the routes of Express routers and apps from the calls that set them up. */
export class RouteReader {
  readonly #checker: ts.TypeChecker;

  constructor(checker: ts.TypeChecker) {
    this.#checker = checker;
  }

  /** The `express()` or `Router()` call whose result a node holds or returns. */
  originOf(node: ts.Node | undefined, hops = 0): ts.CallExpression | ts.NewExpression | undefined {
    if (!node || hops > MAX_HOPS) return undefined;
    const next = (other: ts.Node | undefined): ReturnType<RouteReader['originOf']> => this.originOf(other, hops + 1);
    if (isFunctionNode(node)) return returnedBy(node).map(next).find(Boolean);
    if (ts.isVariableDeclaration(node)) return next(node.initializer);
    if (ts.isExportAssignment(node)) return next(node.expression);
    if (isAssignment(node)) return next(node.right);
    if (!ts.isExpression(node)) return undefined;
    const value = unwrap(node);
    if (!ts.isCallExpression(value) && !ts.isNewExpression(value)) return next(this.#declarationOf(value));
    if (kindOf(value)) return value;
    const key = accessedKey(value.expression) ?? '';
    const isChained = isAccess(value.expression) && (METHODS.test(key) || key === 'use');
    return next(isChained ? (value.expression as ts.PropertyAccessExpression).expression : value.expression);
  }

  routesOf(origin: ts.Node, prefix = '', inherited: FunctionNode[] = [], depth = 0): Route[] {
    const routes: Route[] = [];
    const middleware = [...inherited];
    const calls: ts.CallExpression[] = [];
    walk(ts.findAncestor(origin, isFunctionNode) ?? origin.getSourceFile(), (node) => {
      if (ts.isCallExpression(node) && isAccess(node.expression)) calls.push(node);
    });
    // In a chain, the outer call is met first but made last.
    for (const call of calls.sort((a, b) => a.end - b.end)) {
      const method = accessedKey(call.expression) ?? '';
      if (!METHODS.test(method) && method !== 'use') continue;
      const { owner, path: chainedPath } = this.#receiverOf(call);
      if (this.originOf(owner) !== origin) continue;
      const path = chainedPath ?? this.#textOf(call.arguments[0]);
      const handlers = call.arguments.flatMap((argument) => this.#handlersIn(argument));
      const full = `${prefix}/${path ?? ''}`.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
      if (method !== 'use') {
        if (path !== undefined && call.arguments.length > (chainedPath ? 0 : 1))
          routes.push({
            method: method === 'all' ? 'get' : method,
            path: full,
            handlers: [...middleware, ...handlers],
          });
        continue;
      }
      const mounted = depth < MAX_HOPS ? call.arguments.flatMap((argument) => this.originOf(argument) ?? []) : [];
      for (const router of mounted)
        routes.push(...this.routesOf(router, full, [...middleware, ...handlers], depth + 1));
      if (mounted.length === 0) middleware.push(...handlers.filter(({ parameters }) => parameters.length < 4));
    }
    return routes;
  }

  /** What a call is made on, and the path of a `route('/path')` on the way. */
  #receiverOf(call: ts.CallExpression): { owner: ts.Expression; path?: string } {
    const owner = unwrap((call.expression as ts.PropertyAccessExpression).expression);
    if (!ts.isCallExpression(owner) || !isAccess(owner.expression) || kindOf(owner)) return { owner };
    const inner = this.#receiverOf(owner);
    return accessedKey(owner.expression) === 'route' ? { ...inner, path: this.#textOf(owner.arguments[0]) } : inner;
  }

  #textOf(node: ts.Expression | undefined): string | undefined {
    if (node && ts.isStringLiteralLike(node)) return node.text;
    const type = node && this.#checker.getTypeAtLocation(node);
    return type?.isStringLiteral() ? type.value : undefined;
  }

  /** Looks into lists, wrappers such as `asyncHandler(fn)` or `fn.bind(this)`, and factories such as `allow('admin')`. */
  #handlersIn(given: ts.Expression): FunctionNode[] {
    const node = unwrap(given);
    if (isFunctionNode(node)) return [node];
    if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((element) => this.#handlersIn(element));
    if (ts.isCallExpression(node)) {
      if (isAccess(node.expression) && accessedKey(node.expression) === 'bind')
        return this.#handlersIn(node.expression.expression);
      const made = this.#handlersIn(node.expression).flatMap((factory) => returnedBy(factory));
      return [...made.filter((each) => isFunctionNode(each)), ...node.arguments].flatMap((each) =>
        this.#handlersIn(each),
      );
    }
    const symbol = this.#checker.getSymbolAtLocation(node);
    const implementation = symbol && implementationOf(this.#checker, symbol);
    if (implementation) return [implementation];
    const { initializer } = (this.#declarationOf(node) ?? {}) as Partial<ts.HasExpressionInitializer>;
    return initializer && ts.isCallExpression(initializer) ? this.#handlersIn(initializer) : [];
  }

  #declarationOf(node: ts.Node): ts.Node | undefined {
    const symbol = this.#checker.getSymbolAtLocation(node);
    return symbol && resolveAlias(this.#checker, symbol).valueDeclaration;
  }
}

export function kindOf(call: ts.CallExpression | ts.NewExpression): 'app' | 'router' | undefined {
  const callee = unwrap(call.expression);
  const text = callee.getText();
  if (/^require\(['"]express['"]\)\.Router$/.test(text)) return 'router';
  if (!/^\w+(\.Router)?$/.test(text)) return undefined;
  const from = importedNames(call.getSourceFile()).get(text.split('.')[0]!);
  if (from?.specifier !== 'express') return undefined;
  return isAccess(callee) || from.name === 'Router' ? 'router' : from.name === 'default' ? 'app' : undefined;
}
