import { ts } from 'ts-morph';
import { operatorOf, wrapped } from '../../../../shared/syntax/nodes.ts';
import { isTruthTested } from '../conditions.ts';
import { replace, type MutationOperator } from './operator.ts';

/** A default goes missing, or a number that one branch yields is off by one. A survivor is a default that no test relies on. */
export const fallback: MutationOperator = {
  name: 'fallback',
  *propose(node) {
    if (!ts.isExpression(node)) return;
    const whole = wrapped(node);
    const { parent } = whole;
    const isDefault = (ts.isParameter(parent) || ts.isBindingElement(parent)) && parent.initializer === whole;
    const isAlternative =
      /^(\|\||\?\?)$/.test(operatorOf(parent) ?? '') &&
      (parent as ts.BinaryExpression).right === whole &&
      !isTruthTested(parent);
    const isArm = ts.isConditionalExpression(parent) && parent.condition !== whole;
    if (ts.isNumericLiteral(node) && (isDefault || isAlternative || isArm))
      yield replace(node, String(Number(node.text) + 1));
    else if ((isDefault || isAlternative) && !hasMutantsOfItsOwn(node)) yield replace(node, 'undefined');
  },
};

function hasMutantsOfItsOwn(node: ts.Expression): boolean {
  if (ts.isObjectLiteralExpression(node)) return node.properties.length > 0;
  return (
    !ts.isCallExpression(node) &&
    !ts.isNewExpression(node) &&
    !ts.isPropertyAccessExpression(node) &&
    !(ts.isIdentifier(node) && node.text !== 'undefined')
  );
}
