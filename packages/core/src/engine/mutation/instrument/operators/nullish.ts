import { ts } from 'ts-morph';
import { isFunctionNode, operatorOf, unwrap } from '../../../../shared/syntax/nodes.ts';
import { rewrite } from './binary.ts';
import { replace, type MutationOperator } from './operator.ts';

/** A zero, an empty text or `false` is taken for a missing value. Only where the code suggests that one can occur. */
export const nullish: MutationOperator = {
  name: 'nullish',
  *propose(node) {
    if (!ts.isBinaryExpression(node)) return;
    const operator = operatorOf(node)!;
    const [left, right] = [unwrap(node.left), unwrap(node.right)];
    if (operator === '??' && (isTruthyScalar(right) || mayBeFalsy(right))) yield replace(node, rewrite(node, '||'));
    if (/^[!=]==?$/.test(operator) && /^(undefined|null)$/.test(right.getText()) && mayBeFalsy(left))
      yield replace(node, `${operator.startsWith('!') ? '!!' : '!'}${left.getText()}`);
  },
};

function isTruthyScalar(node: ts.Expression): boolean {
  if (ts.isLiteralExpression(node)) return !ts.isRegularExpressionLiteral(node) && !/^0?$/.test(node.text);
  return /^(true$|-\d|[A-Z][A-Z_\d]+$|Infinity$)/.test(node.getText());
}

/** It names a parameter or a variable whose declared type allows a falsy value, or that holds what a table gave. */
function mayBeFalsy(node: ts.Expression): boolean {
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  const { type, initializer } = declaration ?? {};
  if (type) return (ts.isUnionTypeNode(type) ? type.types : [type]).some(isScalarOrOpen);
  if (!initializer) return declaration !== undefined && ts.isParameter(declaration);
  const value = unwrap(initializer);
  return (
    (ts.isElementAccessExpression(value) && !ts.isLiteralExpression(value.argumentExpression)) ||
    (ts.isCallExpression(value) && value.expression.getText().endsWith('.get'))
  );
}

/** By custom, a type parameter is one letter or starts with `T` and a capital. */
function isScalarOrOpen(type: ts.TypeNode): boolean {
  return /^(number|string|boolean|bigint|any|unknown|[A-Z]|T[A-Z]\w*)$/.test(type.getText());
}

function declarationOf(name: ts.Identifier): ts.ParameterDeclaration | ts.VariableDeclaration | undefined {
  const isIt = (each: ts.ParameterDeclaration | ts.VariableDeclaration): boolean => each.name.getText() === name.text;
  for (let scope = name.parent; scope; scope = scope.parent) {
    const declared = isFunctionNode(scope)
      ? scope.parameters
      : ts.isBlock(scope)
        ? scope.statements.flatMap((each) =>
            ts.isVariableStatement(each) ? [...each.declarationList.declarations] : [],
          )
        : [];
    const found = [...declared].find(isIt);
    if (found) return found;
  }
  return undefined;
}
