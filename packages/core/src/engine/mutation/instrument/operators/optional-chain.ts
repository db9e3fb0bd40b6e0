import { ts } from 'ts-morph';
import { replace, type MutationOperator } from './operator.ts';

export const optionalChain: MutationOperator = {
  name: 'optional-chain',
  *propose(node) {
    if (!ts.isOptionalChain(node) || ts.isNonNullExpression(node) || !node.questionDotToken) return;
    const rest = node.getSourceFile().text.slice(node.questionDotToken.end, node.end);
    yield replace(node, node.expression.getText() + (ts.isPropertyAccessExpression(node) ? '.' : '') + rest);
  },
};
