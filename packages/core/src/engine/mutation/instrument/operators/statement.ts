import { ts } from 'ts-morph';
import { isFunctionNode, operatorOf, wrapped } from '../../../../shared/syntax/nodes.ts';
import { isLogging, replace, type MutationOperator } from './operator.ts';

/** An assignment or a call is left out. Emptying the whole block would hide which of its statements a test needs. */
export const statement: MutationOperator = {
  name: 'statement',
  *propose(node) {
    if (!ts.isExpression(node)) return;
    const { parent } = wrapped(node);
    if (!ts.isExpressionStatement(parent) || !ts.findAncestor(node, isFunctionNode)) return;
    const block = parent.parent;
    if ('statements' in block && (block as ts.Block).statements.length === 1) return;
    const action = ts.isAwaitExpression(node) ? node.expression : node;
    const isCall =
      ts.isCallExpression(action) && action.expression.kind !== ts.SyntaxKind.SuperKeyword && !isLogging(action);
    if (isCall || operatorOf(action) === '=') yield replace(node, 'undefined');
  },
};
