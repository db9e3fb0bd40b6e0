import { ts } from 'ts-morph';
import { resolveAlias } from '../../../engine/analysis/exports.ts';
import { constant, firstOf, optional, record } from '../../../engine/analysis/scenario-shapes.ts';
import type { ShapeTable } from '../../../engine/analysis/shapes.ts';
import { NUMBER, STRING } from '../../../shared/facts.ts';
import type { ShapeId } from '../../../shared/field.ts';
import { numberMeaningOf } from '../../../shared/name-meanings.ts';
import { unwrap, walk } from '../../../shared/syntax/nodes.ts';
import { ROUTE_PARAMETER } from '../scenario.ts';

export interface Route {
  path: string;
  /** The file of its component. */
  page?: ts.SourceFile;
}

export function propertyOf(object: ts.Node | undefined, name: string): ts.Expression | undefined {
  const member =
    object && ts.isObjectLiteralExpression(object) ? object.properties.find((each) => keyOf(each) === name) : undefined;
  if (member && ts.isShorthandPropertyAssignment(member)) return member.name;
  return member && ts.isPropertyAssignment(member) ? member.initializer : undefined;
}

export function keyOf({ name }: ts.ObjectLiteralElementLike): string | undefined {
  return name && 'text' in name ? name.text : undefined;
}

/** The route records that are written out in these files, with their parents' paths. */
export function routesIn(checker: ts.TypeChecker, files: ts.SourceFile[]): Route[] {
  const routes: Route[] = [];
  const pathOf = (node: ts.Node): string | undefined => {
    const own = propertyOf(node, 'path');
    if (!own || !ts.isStringLiteralLike(own) || !ts.isArrayLiteralExpression(node.parent)) return undefined;
    const parent = own.text.startsWith('/') ? '' : pathOf(node.parent.parent.parent);
    return parent === undefined ? undefined : `${parent}/${own.text}`.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
  };
  for (const file of files)
    walk(file, (node) => {
      const path = pathOf(node);
      const component = propertyOf(node, 'component');
      if (path !== undefined && (component || propertyOf(node, 'redirect') || propertyOf(node, 'components')))
        routes.push({ path, page: component && fileOf(checker, component) });
    });
  return routes;
}

function fileOf(checker: ts.TypeChecker, component: ts.Expression): ts.SourceFile | undefined {
  const value = unwrap(component);
  const lazy = ts.isArrowFunction(value) && ts.isCallExpression(value.body) ? value.body.arguments[0] : undefined;
  const symbol = checker.getSymbolAtLocation(lazy ?? value);
  return symbol && resolveAlias(checker, symbol).valueDeclaration?.getSourceFile();
}

/** The shape of a `Visit` to any of `paths`, the first being the typical one. `code` is what may read the query. */
export function visitShape(table: ShapeTable, paths: string[], code: string): ShapeId {
  const shapeOf = (name: string, pattern = ''): ShapeId =>
    pattern.includes('\\d') || numberMeaningOf(name) ? NUMBER : STRING;
  const keys = new Set([...code.matchAll(/\bquery\??\.(\w+)/g)].map(([, name]) => name!));
  const query =
    keys.size > 0
      ? [
          optional(
            'query',
            record(
              table,
              [...keys].map((name) => optional(name, shapeOf(name))),
            ),
          ),
        ]
      : [];
  return firstOf(
    table,
    [...new Set(paths)].map((path) => {
      const params = [...path.matchAll(ROUTE_PARAMETER)].map(([, name, pattern]) => ({
        name: name!,
        shape: shapeOf(name!, pattern),
      }));
      return record(table, [
        { name: 'path', shape: constant(table, path) },
        { name: 'params', shape: record(table, params) },
        ...query,
      ]);
    }),
  );
}
