import { ts } from 'ts-morph';
import { operatorOf } from '../../../../shared/syntax/nodes.ts';
import { replace, type MutationOperator } from './operator.ts';

const SWAPS: Record<string, string> = { '++': '--', '--': '++', '+': '-', '-': '+', '~': '', '!': '' };

export const unary: MutationOperator = {
  name: 'unary',
  *propose(node) {
    if (ts.isPrefixUnaryExpression(node)) {
      const operand = node.operand.getText();
      yield replace(node, SWAPS[operatorOf(node)!] + (/^[+-]/.test(operand) ? `(${operand})` : operand));
    }
    if (ts.isPostfixUnaryExpression(node)) yield replace(node, node.operand.getText() + SWAPS[operatorOf(node)!]);
  },
};
