import { ts } from 'ts-morph';
import { contains, operatorOf, wrapped } from '../../../../shared/syntax/nodes.ts';
import { comparisonOf, decides, isJunction } from '../conditions.ts';
import { replace, type MutationOperator } from './operator.ts';

function isExistenceCheck(node: ts.Node): boolean {
  return ts.isCallExpression(node) && /exists(Sync)?$/i.test(node.expression.getText());
}

/** A condition becomes always true or always false. */
export const condition: MutationOperator = {
  name: 'condition',
  *propose(node) {
    if (!ts.isExpression(node)) return;
    const role = decides(node);
    if (!role && !comparisonOf(node) && !isJunction(node)) return;
    const joinedBy = operatorOf(wrapped(node).parent);
    // A loop that never ends teaches nothing, and `true || x` or `false && x` repeats the mutant of the whole.
    const values = role === 'loop' || joinedBy === '||' ? ['false'] : joinedBy === '&&' ? ['true'] : ['true', 'false'];
    for (const value of values) if (node.getText() !== value) yield replace(node, value, 'force');
    // A test that merely expects the check to be made kills both of those, whichever branch it takes.
    if (role === 'choice' && contains(node, isExistenceCheck))
      for (const value of values) yield replace(node, `(${node.getText()}, ${value})`);
  },
};
