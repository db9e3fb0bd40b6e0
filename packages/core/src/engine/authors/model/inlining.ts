import { ts } from 'ts-morph';
import { functionName, isFunctionNode, parse, unwrap, walk, type FunctionNode } from '../../../shared/syntax/nodes.ts';
import { rewrite } from '../../emit/dialect.ts';
import { isReference, replacing } from '../written/names.ts';

/** Helpers may call helpers. */
const ROUNDS = 3;

/** The code with the value that a helper returns in place of each call of it, since search reads only literals and calls. */
export function withHelpersInlined(path: string, code: string): string {
  const helpers = new Map<string, { node: FunctionNode; result: ts.Expression }>();
  walk(parse(path, code), (node) => {
    if (!isFunctionNode(node) || ts.isObjectLiteralElement(node) || ts.isObjectLiteralElement(node.parent)) return;
    const [only, ...others] = ts.isBlock(node.body) ? node.body.statements : [];
    const result = !ts.isBlock(node.body)
      ? node.body
      : only && others.length === 0 && ts.isReturnStatement(only)
        ? only.expression
        : undefined;
    const name = functionName(node);
    if (name && result && node.parameters.every((each) => ts.isIdentifier(each.name) && !each.dotDotDotToken))
      helpers.set(name, { node, result });
  });

  for (let round = 0; round < ROUNDS && helpers.size > 0; round++)
    code = rewrite(path, code, (node, { print }) => {
      const helper = ts.isCallExpression(node) ? helpers.get(node.expression.getText()) : undefined;
      if (!helper) return undefined;
      const args = (node as ts.CallExpression).arguments.map(print);
      const values = new Map(
        helper.node.parameters.map(({ name, initializer }, index) => [
          name.getText(),
          args[index] ?? initializer?.getText() ?? 'undefined',
        ]),
      );
      return replacing(path, `(${unwrap(helper.result).getText()})`, (inner) =>
        isReference(inner) ? values.get(inner.text) : undefined,
      );
    }).code;

  return rewrite(path, code, (node, { print }) => {
    if (!ts.isObjectLiteralExpression(node) || !node.properties.some(ts.isSpreadAssignment)) return undefined;
    const flat = (object: ts.ObjectLiteralExpression): [string, string][] =>
      object.properties.flatMap((each): [string, string][] => {
        const spread = ts.isSpreadAssignment(each) ? unwrap(each.expression) : undefined;
        if (spread && ts.isObjectLiteralExpression(spread)) return flat(spread);
        return spread?.getText() === 'undefined' ? [] : [[(each.name ?? each).getText(), print(each)]];
      });
    return `{ ${[...new Map(flat(node)).values()].join(', ')} }`;
  }).code;
}
