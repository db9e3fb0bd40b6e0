import { ts } from 'ts-morph';
import { argumentsOf, constant, listOf, oneOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import { blank, memberOf, UsageReader } from '../../../engine/analysis/usage-reader.ts';
import { authorizationShape, optionsFor, type ShapeSink } from '../../../engine/analysis/usage.ts';
import { NUMBER, STRING, type Signature } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { numberMeaningOf, stringMeaningOf } from '../../../shared/name-meanings.ts';
import { contains, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { ROUTE_PARAMETER } from '../scenario.ts';
import type { Route } from './routes.ts';

/** The shape of a `RouteScenario` for these routes. */
export function routeScenario(table: ShapeSink, routes: Route[], factory: Signature | undefined): ShapeId {
  const requestFor = ({ method, path, handlers }: Route): ShapeId => {
    const params = [...path.matchAll(ROUTE_PARAMETER)].map(([, name]) => ({ name: name!, shape: STRING }));
    return record(table, [
      { name: 'route', shape: constant(table, `${method.toUpperCase()} ${path}`) },
      ...(params.length > 0 ? [{ name: 'params', shape: record(table, params) }] : []),
      ...requestFields(table, handlers).filter(({ name }) => name !== 'body' || method !== 'get'),
    ]);
  };
  const requests = routes.map(requestFor);
  // A write that waits for something goes to a mock, and so leaves nothing behind for a later request.
  const isRemembered = ({ method, handlers }: Route): boolean =>
    method !== 'get' &&
    !(factory?.parameters.length && handlers.some((handler) => contains(handler, ts.isAwaitExpression)));
  const writes = requests.filter((_, index) => isRemembered(routes[index]!));
  const unknown = requestFor({ method: 'get', path: '/no/such/route', handlers: [] });
  return record(table, [
    ...(factory ? [{ name: 'args', shape: argumentsOf(table, factory) }] : []),
    ...(writes.length > 0 ? [optional('earlier', listOf(table, oneOf(table, writes)))] : []),
    { name: 'request', shape: oneOf(table, [...requests, ...requests, unknown]) },
  ]);
}

/** The parts of an HTTP request that these handlers read: its query, headers and body. */
function requestFields(table: ShapeSink, handlers: FunctionNode[]): Field[] {
  const request = blank();
  const reader = new UsageReader(table.checker);
  for (const { parameters, body } of handlers) {
    if (!parameters[0]) continue;
    reader.follow(parameters[0].name, request, 0);
    const getter = new Set(['get', 'header'].map((key) => `${parameters[0]!.name.getText()}.${key}`));
    walk(body, (node) => {
      const [name] = ts.isCallExpression(node) && getter.has(node.expression.getText()) ? node.arguments : [];
      if (name && ts.isStringLiteralLike(name)) memberOf(memberOf(request, 'headers'), name.text);
    });
  }
  const union = (options: ShapeId[]): ShapeId => table.add({ kind: 'union', options, isGuess: true });
  return ['query', 'headers', 'body'].flatMap((name) => {
    const part = request.members.get(name);
    if (!part) return [];
    const fields = [...part.members].map(([key, member]) => {
      const byName = numberMeaningOf(key) && !stringMeaningOf(key) ? NUMBER : STRING;
      const [likeliest = byName, ...others] =
        name === 'body'
          ? optionsFor(table, member)
          : [/^authorization$/i.test(key) ? authorizationShape(table) : byName];
      // A value of another type is worth sending only to code that inspects the field.
      const isInspected = member.kinds.size > 0 || byName === NUMBER;
      const odd = name !== 'headers' && isInspected ? [...others, union([STRING, NUMBER])] : [];
      return { name: key, shape: union([likeliest, likeliest, likeliest, ...odd]), isOptional: true };
    });
    const declared = name !== 'headers' && part.declared ? [table.of(part.declared)] : [];
    // Validation is passed by a request that has everything, and shown by one that lacks something.
    const complete = table.add({
      kind: 'partial',
      of: record(
        table,
        fields.map((field) => ({ ...field, isOptional: false })),
      ),
    });
    return [
      {
        name,
        shape: union([...declared, ...declared, ...(fields.length > 0 ? [complete] : []), record(table, fields)]),
      },
    ];
  });
}
