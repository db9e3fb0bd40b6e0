import { ts } from 'ts-morph';
import { COMPARISON_SWAPS } from '../../../../shared/mutation-plan.ts';
import { operatorOf, unwrap } from '../../../../shared/syntax/nodes.ts';
import { comparisonOf } from '../conditions.ts';
import { replace, type MutationOperator } from './operator.ts';

function isText(node: ts.Expression): boolean {
  const inner = unwrap(node);
  if (ts.isBinaryExpression(inner) && operatorOf(inner) === '+') return isText(inner.right) || isText(inner.left);
  return ts.isStringLiteralLike(inner) || ts.isTemplateExpression(inner);
}

export function rewrite(node: ts.BinaryExpression, operator: string): string {
  // `??` may not stand beside `&&` or `||`, and these two bind differently, so such operands keep their grouping.
  const [left, right] = [node.left, node.right].map((side) =>
    ['&&', '||', '??'].includes(operatorOf(side) ?? '') ? `(${side.getText()})` : side.getText(),
  );
  return `${left} ${operator} ${right}`;
}

function swapping(name: string, swaps: Record<string, string>): MutationOperator {
  return {
    name,
    *propose(node) {
      if (!ts.isBinaryExpression(node)) return;
      const operator = operatorOf(node)!;
      const swap = swaps[operator];
      // Subtracting text gives NaN, which any test would notice.
      if (!swap || (operator.startsWith('+') && (isText(node.right) || isText(node.left)))) return;
      yield replace(node, rewrite(node, swap));
    },
  };
}

export const arithmetic = swapping('arithmetic', { '+': '-', '-': '+', '*': '/', '/': '*', '%': '*' });

export const logical = swapping('logical', { '&&': '||', '||': '&&', '??': '&&' });

export const assignment = swapping('assignment', {
  '+=': '-=',
  '-=': '+=',
  '*=': '/=',
  '/=': '*=',
  '%=': '*=',
  '<<=': '>>=',
  '>>=': '<<=',
  '&=': '|=',
  '|=': '&=',
  '&&=': '||=',
  '||=': '&&=',
  '??=': '&&=',
});

export const comparison: MutationOperator = {
  name: 'comparison',
  *propose(node) {
    const operator = comparisonOf(node);
    if (!operator) return;
    for (const swap of COMPARISON_SWAPS[operator])
      yield replace(node, rewrite(node as ts.BinaryExpression, swap), 'compare');
  },
};
