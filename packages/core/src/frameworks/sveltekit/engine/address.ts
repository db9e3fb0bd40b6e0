import { ts } from 'ts-morph';
import { constant, oneOf, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ValueUsage } from '../../../engine/analysis/usage-reader.ts';
import type { ShapeSink } from '../../../engine/analysis/usage.ts';
import type { Field } from '../../../shared/field.ts';
import { walk } from '../../../shared/syntax/nodes.ts';
import type { ComponentUsage } from '../../templates/engine/usage.ts';

/** The route that a file serves, such as `/article/[slug]`. Groups are no part of a path. */
export function routeOf(path: string): string {
  const folder = /\/src\/routes(\/.*)?\/[^/]+$/.exec(path)?.[1] ?? '';
  return folder.replace(/\/\([^/]*\)/g, '') || '/';
}

/** The fields of an `Address`, given what the code in `file` does with a `URL`. */
export function addressFields(
  table: ShapeSink,
  reader: ComponentUsage,
  url: ValueUsage | undefined,
  file: ts.SourceFile,
): Field[] {
  const query = reader
    .keysOf(url?.members.get('searchParams'), ['get', 'getAll', 'has'])
    .map((field) => ({ ...field, isUsed: false }));
  const paths = new Set<string>();
  if (url?.members.has('pathname'))
    walk(file, (node) => void (ts.isStringLiteralLike(node) && /^\/[\w/.-]*$/.test(node.text) && paths.add(node.text)));
  const options = [...paths].map((path) => constant(table, path));
  return [
    ...(options.length > 0 ? [{ name: 'pathname', shape: oneOf(table, [...options, constant(table, '/about')]) }] : []),
    ...(query.length > 0 ? [{ name: 'query', shape: record(table, query) }] : []),
  ];
}
