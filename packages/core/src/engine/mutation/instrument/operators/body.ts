import { ts } from 'ts-morph';
import { contains, isFunctionNode } from '../../../../shared/syntax/nodes.ts';
import { replace, type MutationOperator } from './operator.ts';

/** The statements of a function body that must run whatever else is skipped: directives and the `super` call. */
export function preambleLength(body: ts.Block): number {
  if (!isFunctionNode(body.parent)) return 0;
  const isSuperCall = (node: ts.Node): boolean =>
    ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword;
  const afterSuper = ts.isConstructorDeclaration(body.parent)
    ? body.statements.findLastIndex((statement) => contains(statement, isSuperCall)) + 1
    : 0;
  const firstCode = body.statements.findIndex(
    (statement) => !ts.isExpressionStatement(statement) || !ts.isStringLiteral(statement.expression),
  );
  return firstCode === -1 ? body.statements.length : Math.max(afterSuper, firstCode);
}

/** A block, a `case` or a whole function does nothing. */
export const body: MutationOperator = {
  name: 'body',
  *propose(node) {
    if (ts.isBlock(node) && node.statements.length > preambleLength(node)) yield replace(node, '{}', 'skip');
    if (ts.isArrowFunction(node) && !ts.isBlock(node.body) && node.body.getText() !== 'undefined') {
      yield replace(node, '() => undefined', 'skip');
    }
    if ((ts.isCaseClause(node) || ts.isDefaultClause(node)) && node.statements.length > 0) {
      yield replace(node, ts.isCaseClause(node) ? `case ${node.expression.getText()}:` : 'default:', 'skip');
    }
  },
};
