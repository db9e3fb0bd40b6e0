import { ts } from 'ts-morph';
import { operatorOf, unwrap, wrapped } from '../../../../shared/syntax/nodes.ts';
import { comparisonOf, isJunction, isTruthTested } from '../conditions.ts';
import { replace, type MutationOperator } from './operator.ts';

const PREDICATE = /(^|\.)((is|has|can)[A-Z]\w*|has|includes|test|some|every|startsWith|endsWith)$/;

/** One part of a condition is left out, as it was before the fix that added it. `condition` does this to comparisons. */
export const clause: MutationOperator = {
  name: 'clause',
  *propose(node) {
    if (!ts.isExpression(node) || comparisonOf(node) || isJunction(node) || /^(true|false)$/.test(node.getText()))
      return;
    const { parent } = wrapped(node);
    if (!isJunction(parent) || !(isTruthTested(node) || isPredicate(node)) || guardsAccess(node, parent)) return;
    yield replace(node, operatorOf(parent) === '&&' ? 'true' : 'false', 'force');
  },
};

function isPredicate(node: ts.Expression): boolean {
  if (ts.isCallExpression(node)) return PREDICATE.test(node.expression.getText());
  return /^(!|instanceof|in)$/.test(operatorOf(node) ?? '');
}

/** The `user` of `user && user.name`, or of `!user || !user.name`. The types mostly rule out what it guards against. */
function guardsAccess(node: ts.Expression, { left, right }: ts.BinaryExpression): boolean {
  const name = node.getText().replace(/^!/, '');
  return unwrap(left) === node && [`${name}.`, `${name}[`].some((access) => right.getText().includes(access));
}
