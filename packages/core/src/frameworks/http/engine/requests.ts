// The requests that a route takes, from its schemas and from what its handlers read.
import { ts } from 'ts-morph';
import { definitionOf } from '../../../engine/analysis/definitions.ts';
import { entriesOf } from '../../../engine/analysis/rows.ts';
import { constant, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { blank, type ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import { authorizationShape, optionsFor } from '../../../engine/analysis/usage.ts';
import { ANY, NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { numberMeaningOf, stringMeaningOf } from '../../../shared/name-meanings.ts';
import { accessedKey, isAccess, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { chainOf, inputOf, isSchema } from '../../schemas/engine/structure.ts';
import { ROUTE_PARAMETER } from '../scenario.ts';
import type { RequestPart, Route } from './routes.ts';

export type RequestUsage = Partial<Record<RequestPart, ValueUsage>>;

const PARTS: [RequestPart, RegExp][] = [
  ['params', /param/i],
  ['query', /query/i],
  ['headers', /header/i],
  ['body', /body|json/i],
];

const METHODS_BY_NAME: [string, RegExp][] = [
  ['post', /^(create|add)/],
  ['patch', /^(update|patch|edit)/],
  ['delete', /^(delete|remove)/],
];

export function partNamed(word: string): RequestPart | undefined {
  return PARTS.find(([, pattern]) => pattern.test(word))?.[0];
}

/** A route for a handler that is tested by itself, to suit its name and what it reads. */
export function routeFor(name: string, handler: ts.Expression, usage: RequestUsage): Route {
  const method = METHODS_BY_NAME.find(([, pattern]) => pattern.test(name))?.[0] ?? (usage.body ? 'post' : 'get');
  const path = `/${[...(usage.params?.members.keys() ?? [])].map((key) => `:${key}`).join('/')}`;
  return { method, path, node: handler, steps: [handler] };
}

/** The shape of a `RouteRequest` to a route. */
export function requestShape(table: ShapeTable, route: Route, handlers: FunctionNode[], usage: RequestUsage): ShapeId {
  const { method, path } = route;
  const schemas = { ...schemasIn(table.checker, route, handlers), ...route.schemas };
  // The resource's name gives its fields values that suit it.
  const resource =
    path
      .split('/')
      .findLast((segment) => /^[a-z]/i.test(segment))
      ?.replace(/s$/, '') ?? 'user';
  const named = (fields: Field[]): ShapeId =>
    table.add({ kind: 'object', name: resource, fields, calls: [], producers: [] });
  const declared = (part: RequestPart): ShapeId | undefined => {
    const shape = schemas[part] ? inputOf(table, part, schemas[part]).shape : ANY;
    const type = part === 'headers' ? undefined : usage[part]?.declared;
    return shape === ANY ? type && table.of(type) : shape;
  };
  const fieldsOf = (part: RequestPart): Field[] => {
    const id = declared(part);
    const shape = id === undefined ? undefined : table.finish()[id];
    const known = shape?.kind === 'object' ? shape.fields : [];
    const read = [...(usage[part]?.members ?? [])].filter(([name]) => !known.some((field) => field.name === name));
    return [
      ...known.map((field) => ({ ...field, isUsed: part === 'body' || usage[part]?.members.has(field.name) })),
      ...read.map(([name, member]) => ({
        name,
        shape: valueShape(table, part, name, member),
        isOptional: true,
        isUsed: true,
      })),
    ];
  };
  // Validation is passed by a request that has everything, and shown by one that lacks something.
  const partShape = (part: RequestPart): Field[] => {
    const fields = fieldsOf(part);
    const whole = part === 'body' && fields.length === 0 ? (declared(part) ?? (usage.body && ANY)) : undefined;
    if (fields.length === 0)
      return whole === undefined
        ? []
        : [{ name: part, shape: whole === ANY ? named([{ name: 'name', shape: STRING }]) : whole }];
    const [valid, lacking] = [fields, fields.map((field) => ({ ...field, isOptional: true }))].map((each) =>
      named(each),
    );
    return [{ name: part, shape: table.add({ kind: 'union', options: [valid!, valid!, lacking!], isOrdered: true }) }];
  };
  const known = fieldsOf('params');
  const params = [...path.matchAll(ROUTE_PARAMETER)].map(([, name = '']) => ({
    ...(known.find((field) => field.name === name && field.shape !== ANY) ?? {
      name,
      shape: valueShape(table, 'params', name, blank()),
    }),
    isOptional: false,
  }));
  return record(table, [
    { name: 'route', shape: constant(table, `${method.toUpperCase()} ${path}`) },
    ...(params.length > 0 ? [{ name: 'params', shape: named(params) }] : []),
    ...(['query', 'headers', ...(method === 'get' ? [] : ['body'])] as RequestPart[]).flatMap(partShape),
  ]);
}

function valueShape(table: ShapeTable, part: RequestPart, name: string, usage: ValueUsage): ShapeId {
  if (part === 'headers') return /^authorization$/i.test(name) ? authorizationShape(table) : STRING;
  const isNumeric =
    usage.isNumeric ||
    usage.kinds.has('number') ||
    (numberMeaningOf(name) && (name === 'id' || !stringMeaningOf(name)));
  const byName = isNumeric ? NUMBER : STRING;
  const [likeliest = byName, ...others] = part === 'body' ? optionsFor(table, usage).reverse() : [byName];
  // A value of another type is worth sending only to code that inspects the field.
  const odd =
    byName === NUMBER ? [...others, STRING] : usage.kinds.size > 0 && part === 'body' ? [...others, NUMBER] : [];
  return odd.length > 0
    ? table.add({ kind: 'union', options: [likeliest, likeliest, likeliest, ...odd], isOrdered: true })
    : likeliest;
}

/** The schemas that a route's middleware is given, as in `validate(schema)`, and those that its handlers parse with. */
function schemasIn(
  checker: ts.TypeChecker,
  { method, steps }: Route,
  handlers: FunctionNode[],
): NonNullable<Route['schemas']> {
  const found: NonNullable<Route['schemas']> = {};
  const note = (schema: ts.Expression, words: string): void => {
    const made = chainOf(checker, schema)?.links.findLast(
      ({ args }) => args[0] && ts.isObjectLiteralExpression(args[0]),
    )?.args[0];
    const literal = definitionOf(checker, made ?? schema);
    const entries = ts.isObjectLiteralExpression(literal) ? [...entriesOf(literal)] : [];
    // One schema may describe the whole request.
    const isWhole = entries.length > 0 && entries.every(([key]) => /^(params|query|headers|body|cookies)$/.test(key));
    const isOfObject = ([, value]: [string, ts.Expression]): boolean =>
      !chainOf(checker, value)?.links.some(({ name }) => name === 'string');
    if (isWhole && entries.every(isOfObject)) for (const [key, value] of entries) found[key as RequestPart] = value;
    else if (isSchema(checker, schema)) found[partNamed(words) ?? (method === 'get' ? 'query' : 'body')] ??= schema;
  };
  for (const step of steps) {
    const call = definitionOf(checker, step);
    if (!ts.isCallExpression(call)) continue;
    const words = [call.expression, ...call.arguments.filter(ts.isStringLiteralLike)].map((each) => each.getText());
    for (const argument of call.arguments) note(argument, words.join(' '));
  }
  for (const { body } of handlers)
    walk(body, (node) => {
      if (!ts.isCallExpression(node) || !isAccess(node.expression) || !node.arguments[0]) return;
      if (/^(safeP|p)arse|^validate/.test(accessedKey(node.expression) ?? ''))
        note(node.expression.expression, node.arguments[0].getText());
    });
  return found;
}
