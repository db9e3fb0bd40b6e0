import { ts } from 'ts-morph';
import { exportsOf } from '../../../engine/analysis/exports.ts';
import { argumentsOf, listOf, oneOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import type { SplitSubjects } from '../../../engine/analysis/split-subjects.ts';
import type { FoundSubject } from '../../../engine/analysis/subjects.ts';
import type { ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import { suppliedShape } from '../../../engine/analysis/usage.ts';
import type { Detection, DetectionContext } from '../../../engine/seams/framework.ts';
import type { DriveNeeds, Signature } from '../../../shared/facts.ts';
import type { ShapeId } from '../../../shared/field.ts';
import { imported } from '../../../shared/program.ts';
import { hasIgnoreComment } from '../../../shared/syntax/ignore.ts';
import { contains, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import type { Guards } from './guards.ts';
import { requestShape, type RequestUsage } from './requests.ts';
import type { Route, RouteReader } from './routes.ts';

/** Of the routes that a file only mounts, so many of each other file are tried. */
const MOUNTED_PER_FILE = 2;

/** An export that serves routes. */
export interface Served {
  kind: string;
  routes: Route[];
  /** If it is a function that makes the router or the handler. */
  factory?: Signature;
  /** As in `Drive`. */
  details?: object;
  /** It is a whole application, which decides what an unknown path gets. */
  isWhole?: boolean;
  /** It is one handler, so its subject needs no route in its title. */
  isHandler?: boolean;
}

export interface RouteUsage {
  request: RequestUsage;
  /** As in `RouteScenario`. */
  given: Record<string, ValueUsage>;
}

/** The engine's part of a server framework. */
export interface ServerFramework {
  reader: RouteReader;
  guards?: Guards;
  needs: DriveNeeds;
  servedBy(found: FoundSubject): Served | undefined;
  usageOf(handlers: FunctionNode[], route: Route, served: Served): RouteUsage;
  /** Subjects beside the routes. */
  othersIn?(found: FoundSubject, served: Served): [FoundSubject, Detection][];
}

/** Makes a subject of each route that the file defines, and one of all that it mounts. */
export function routeSubjects(
  { table, found: callable, loaded: [file] }: DetectionContext,
  framework: ServerFramework,
): SplitSubjects {
  const split = (found: FoundSubject, served: Served): SplitSubjects => {
    const isOwn = ({ node }: Route): boolean => node.getSourceFile() === file;
    const mounted = served.routes.filter((route) => !isOwn(route));
    const isAmongFirst = ({ node }: Route, index: number): boolean =>
      mounted.slice(0, index).filter((other) => other.node.getSourceFile() === node.getSourceFile()).length <
      MOUNTED_PER_FILE;
    const unknown = { method: 'get', path: '/no/such/route', node: file!, steps: [] };
    const others = [...mounted.filter(isAmongFirst), ...(served.isWhole ? [unknown] : [])];
    const parts = [...served.routes.filter(isOwn).map((route) => [route]), ...(others.length > 0 ? [others] : [])].map(
      (routes): [FoundSubject, Detection] => {
        const [route] = routes as [Route];
        const title = routes === others || served.isHandler ? [] : [`${route.method.toUpperCase()} ${route.path}`];
        const subject = { ...found.subject, titles: [...found.subject.titles, ...title], use: 'call' as const };
        const handler = routes === others ? undefined : framework.reader.functionsIn(route.steps.at(-1)!).at(-1);
        const code = handler?.getSourceFile() === file ? handler : undefined;
        return [
          {
            ...found,
            subject: title.length > 0 ? { ...subject, fn: -1 } : subject,
            declaration: routes === others ? file! : route.node,
          },
          {
            ...detectionOf(table, framework, served, routes),
            code,
            details: served.details ?? {},
          },
        ];
      },
    );
    return [...parts, ...(framework.othersIn?.(found, served) ?? [])];
  };
  // A default export that is neither a function nor a variable is no subject until it turns out to serve routes.
  const unlisted = exportsOf(table.checker, file!)
    .filter(
      ({ of, declaration }) =>
        ts.isExportAssignment(declaration) && !callable.some(({ subject }) => subject.titles[0] === of.local),
    )
    .map(({ of, symbol, declaration }): FoundSubject => ({
      subject: { titles: [of.local], fn: -1, use: 'get', target: imported(of), signatures: [] },
      symbol,
      declaration,
      isIgnored: hasIgnoreComment(declaration),
    }));
  return [...callable, ...unlisted].flatMap((found): SplitSubjects => {
    const served = found.subject.target && framework.servedBy(found);
    return served ? split(found, served) : unlisted.includes(found) ? [] : [[found]];
  });
}

/** The shape of `RouteScenario.given`. */
export function givenShape(table: ShapeTable, given: RouteUsage['given']): ShapeId {
  const parts = Object.entries(given).filter(([, { members }]) => members.size > 0);
  const fields = parts.map(([name, usage]) => {
    const shape = suppliedShape(table, usage);
    // A test needs only the services that its request gets to, but always the signed-in user.
    return { name, shape: /^(decorators|bindings)$/.test(name) ? table.add({ kind: 'partial', of: shape }) : shape };
  });
  return record(table, fields);
}

function detectionOf(table: ShapeTable, framework: ServerFramework, served: Served, routes: Route[]): Detection {
  const { reader, guards, needs } = framework;
  const { kind, factory } = served;
  const guardOf = (step: ts.Expression, route: Route): ReturnType<Guards['replacementFor']> =>
    step === route.steps.at(-1) ? undefined : guards?.replacementFor(step);
  const handlersOf = (route: Route): FunctionNode[] =>
    route.steps.filter((step) => !guardOf(step, route)).flatMap((step) => reader.functionsIn(step));
  // A write that waits for something goes to a mock, and so leaves nothing behind for a later request.
  const isRemembered = (route: Route): boolean =>
    route.method !== 'get' && !handlersOf(route).some((handler) => contains(handler, ts.isAwaitExpression));
  const requestFor = (route: Route): { shape: ShapeId; given: RouteUsage['given'] } => {
    const handlers = handlersOf(route);
    const { request, given } = framework.usageOf(handlers, route, served);
    return { shape: requestShape(table, route, handlers, request), given };
  };
  const writes = served.isHandler ? [] : served.routes.filter(isRemembered).map((route) => requestFor(route).shape);
  const scenarios = routes
    .map(requestFor)
    .map(({ shape, given }) =>
      record(table, [
        ...(factory ? [{ name: 'args', shape: argumentsOf(table, factory) }] : []),
        { name: 'given', shape: givenShape(table, given) },
        ...(writes.length > 0 ? [optional('earlier', listOf(table, oneOf(table, writes)))] : []),
        { name: 'request', shape },
      ]),
    );
  return {
    kind,
    scenario: scenarios.length === 1 ? scenarios[0]! : oneOf(table, scenarios),
    parameters: factory?.parameters.map(({ name }) => name),
    replacements: served.routes.flatMap((route) => route.steps.flatMap((step) => guardOf(step, route) ?? [])),
    needs,
  };
}
