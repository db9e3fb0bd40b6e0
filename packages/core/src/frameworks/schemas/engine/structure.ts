// Reads what a schema accepts from the calls that build it. Libraries mostly agree on their names.
import { ts } from 'ts-morph';
import { constraintsOf } from '../../../engine/analysis/constraints.ts';
import { definitionOf } from '../../../engine/analysis/definitions.ts';
import { entriesOf } from '../../../engine/analysis/rows.ts';
import { constant, listOf, oneOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeSink } from '../../../engine/analysis/usage.ts';
import type { Constraints } from '../../../shared/constraints.ts';
import { ANY, BOOLEAN, NUMBER, STRING } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { importedNames } from '../../../shared/syntax/names.ts';
import { accessedKey, isAccess, rootOf, walk } from '../../../shared/syntax/nodes.ts';
import type { Library } from '../scenario.ts';

const MAX_DEPTH = 6;
const LIBRARIES: [Library, RegExp][] = [
  ['zod', /^(zod(\/.*)?|@hono\/zod-openapi|drizzle-zod)$/],
  ['joi', /^((@hapi\/)?joi|celebrate)$/],
  ['yup', /^yup$/],
  ['valibot', /^valibot$/],
  ['typebox', /^((@sinclair\/)?typebox|@fastify\/type-provider-typebox)$/],
];
const SCALARS: [RegExp, ShapeId][] = [
  [/^(string|email|url|uuid|cuid2?|ulid|datetime)$/, STRING],
  [/^(number|integer|int)$/, NUMBER],
  [/^bool(ean)?$/, BOOLEAN],
];
/** After these, only the schema's type says what it takes. */
const RESHAPING =
  /^(pick|omit|partial|merge|and|or|intersect\w*|composite|lazy|record|tuple|preprocess|create\w+schema)$/;

interface Link {
  /** In lower case. */
  name: string;
  args: readonly ts.Expression[];
}

/** The calls that make a schema, from the first, and the package that they start from. */
export interface Chain {
  library: Library;
  specifier: string;
  links: Link[];
}

export function chainOf(checker: ts.TypeChecker, expression: ts.Expression, depth = 0): Chain | undefined {
  const call = definitionOf(checker, expression);
  if (!ts.isCallExpression(call) || depth > MAX_DEPTH * 4) return undefined;
  const callee = call.expression;
  const root = rootOf(callee);
  const from = ts.isIdentifier(root) ? importedNames(call.getSourceFile()).get(root.text) : undefined;
  const link = { name: (accessedKey(callee) ?? from?.name ?? '').toLowerCase(), args: call.arguments };
  const library = from && LIBRARIES.find(([, pattern]) => pattern.test(from.specifier))?.[0];
  if (library) return { library, specifier: from.specifier, links: [link] };
  const before = isAccess(callee) ? chainOf(checker, callee.expression, depth + 1) : undefined;
  return before && { ...before, links: [...before.links, link] };
}

/** It builds a schema, and does not run one or infer from one. */
export function isSchema(checker: ts.TypeChecker, expression: ts.Expression): boolean {
  const chain = chainOf(checker, expression);
  if (!chain) return false;
  // A package that re-exports zod makes other things too, such as routes.
  const type = chain.library === 'zod' ? checker.getTypeAtLocation(expression) : undefined;
  if (type && type.getProperties().length > 0 && !type.getProperty('parse')) return false;
  return chain.links.every(
    ({ name }) => !/parse|^(validate|attempt|assert|is|cast|tojson|celebrate)/.test(name) || name.startsWith('iso'),
  );
}

/** What a schema takes, as a slot of this name. A JSON Schema counts as one, and so does an object of schemas. */
export function inputOf(table: ShapeSink, name: string, expression: ts.Expression, depth = 0): Field {
  const { checker } = table;
  const inner = (key: string, node: ts.Expression): Field => inputOf(table, key, node, depth + 1);
  const entriesAt = (node: ts.Expression | undefined): [string, ts.Expression][] => {
    const literal = node && definitionOf(checker, node);
    return literal && ts.isObjectLiteralExpression(literal) ? [...entriesOf(literal)] : [];
  };
  const fieldsAt = (node: ts.Expression | undefined): Field[] =>
    entriesAt(node).map(([key, value]) => inner(key, value));
  if (depth > MAX_DEPTH) return { name, shape: ANY, isOptional: true };
  const chain = chainOf(checker, expression);
  if (!chain) {
    const entries = new Map(entriesAt(expression));
    const [type] = valuesIn(checker, entries.get('type'));
    if (typeof type === 'string') return { name, shape: jsonSchemaShape(table, type, entries, inner) };
    return { name, shape: entries.size > 0 ? record(table, fieldsAt(expression)) : typedShape(table, expression) };
  }

  const { library, links } = chain;
  let field: Field = { name, shape: ANY, isOptional: library === 'joi' || library === 'yup' };
  let fields: Field[] = [];
  for (const { name: word, args } of links) {
    const [first] = args;
    const scalar = field.shape === ANY ? SCALARS.find(([pattern]) => pattern.test(word))?.[1] : undefined;
    const choices = /^(valid|oneof|enum|nativeenum|picklist|literal)$/.test(word)
      ? (word === 'valid' ? args : args.slice(0, 1)).flatMap((arg) => valuesIn(checker, arg))
      : [];
    if (scalar) field.shape = scalar;
    else if (choices.length > 0)
      field.shape = oneOf(
        table,
        choices.map((value) => constant(table, value)),
      );
    else if (word === 'date' && field.shape === ANY)
      field.shape =
        library === 'joi' || /\b(iso|coerce)\./.test(expression.getText())
          ? STRING
          : table.add({ kind: 'builtin', name: 'Date', arguments: [] });
    else if (/^((strict|loose)?object|keys|shape|extend|append)$/.test(word)) {
      const added = fieldsAt(first);
      fields = [...fields.filter((old) => !added.some((each) => each.name === old.name)), ...added];
      field.shape = record(table, fields);
    } else if (/^(array|items|of)$/.test(word))
      field.shape = listOf(
        table,
        first && chainOf(checker, first) ? inner(name, first).shape : field.shape === ANY ? STRING : field.shape,
      );
    else if (/union$|^(variant|alternatives|try)$/.test(word)) {
      const options = args.flatMap((arg) => {
        const list = definitionOf(checker, arg);
        return ts.isArrayLiteralExpression(list) ? [...list.elements] : chainOf(checker, arg) ? [arg] : [];
      });
      if (options.length > 0)
        field.shape = oneOf(
          table,
          options.map((option) => inner(name, option).shape),
        );
    } else if (RESHAPING.test(word)) {
      fields = [];
      return { ...field, shape: typedShape(table, expression) };
    } else if (/^(optional|nullable|nullish|pipe|readonly)$/.test(word) && links[0]!.name === word && first)
      field = inner(name, first);
    const hasDefault =
      word === 'default' ||
      args.some(
        (arg) => library === 'typebox' && entriesAt(arg).some(([key]) => key === 'default') && word !== 'object',
      );
    if (word === 'required' || word === 'defined') field.isOptional = false;
    else if (word === 'optional' || word === 'nullish' || hasDefault) field.isOptional = true;
  }
  const patterns = links.flatMap((link) => patternsIn(checker, link));
  const isNumeric =
    field.shape === STRING &&
    links.some(({ args }) => args.some((arg) => /\b(Number|parse(Int|Float))\b/.test(arg.getText())));
  const declared = constraintsOf(checker, expression);
  const constraints: Constraints | undefined = isNumeric ? { format: 'numeric', ...declared } : declared;
  const shape = field.shape !== ANY ? field.shape : patterns.length > 0 ? STRING : typedShape(table, expression);
  return {
    ...field,
    shape,
    isUsed: true,
    constraints: patterns.length > 0 ? { patterns, ...constraints } : constraints,
  };
}

/** The patterns in a check that the project wrote, which a valid value most likely has to match. */
function patternsIn(checker: ts.TypeChecker, { name, args }: Link): { source: string; flags: string }[] {
  const found: { source: string; flags: string }[] = [];
  for (const check of /^(custom|refine|test|check)$/.test(name) ? args : [])
    walk(definitionOf(checker, check), (node) => {
      if (!ts.isRegularExpressionLiteral(node)) return;
      const end = node.text.lastIndexOf('/');
      found.push({ source: node.text.slice(1, end), flags: node.text.slice(end + 1) });
    });
  return found;
}

function jsonSchemaShape(
  table: ShapeSink,
  type: string,
  entries: Map<string, ts.Expression>,
  inner: (key: string, node: ts.Expression) => Field,
): ShapeId {
  const { checker } = table;
  const choices = valuesIn(checker, entries.get('enum'));
  if (choices.length > 0)
    return oneOf(
      table,
      choices.map((value) => constant(table, value)),
    );
  const [items, properties] = [entries.get('items'), entries.get('properties')];
  if (type === 'array') return listOf(table, items ? inner('value', items).shape : STRING);
  if (type !== 'object') return SCALARS.find(([pattern]) => pattern.test(type))?.[1] ?? ANY;
  const required = valuesIn(checker, entries.get('required'));
  const literal = properties && definitionOf(checker, properties);
  const known = literal && ts.isObjectLiteralExpression(literal) ? [...entriesOf(literal)] : [];
  return record(
    table,
    known.map(([key, value]) => ({ ...inner(key, value), isOptional: !required.includes(key) })),
  );
}

/** The input that a schema's type declares, as Standard Schema and its forerunners do. */
function typedShape(table: ShapeSink, schema: ts.Expression): ShapeId {
  const { checker } = table;
  const typeAt = (path: string[]): ts.Type | undefined =>
    path.reduce<ts.Type | undefined>((type, key) => {
      const member = type && checker.getNonNullableType(type).getProperty(key);
      return member && checker.getTypeOfSymbol(member);
    }, checker.getTypeAtLocation(schema));
  const type = typeAt(['~standard', 'types', 'input']) ?? typeAt(['_input']) ?? typeAt(['static']);
  return type ? table.of(type) : ANY;
}

/** The constants in a literal, a list or an enum. */
function valuesIn(checker: ts.TypeChecker, expression: ts.Expression | undefined): (string | number)[] {
  if (!expression) return [];
  const node = definitionOf(checker, ts.isSpreadElement(expression) ? expression.expression : expression);
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((each) => valuesIn(checker, each));
  const type = checker.getTypeAtLocation(node);
  const types =
    type.flags & ts.TypeFlags.Object ? type.getProperties().map((each) => checker.getTypeOfSymbol(each)) : [type];
  return checker.isArrayLikeType(type)
    ? []
    : types.flatMap((each) => (each.isStringLiteral() || each.isNumberLiteral() ? [each.value] : []));
}
