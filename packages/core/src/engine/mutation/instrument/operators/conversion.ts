import { ts } from 'ts-morph';
import { accessedKey, isAccess, wrapped } from '../../../../shared/syntax/nodes.ts';
import { replace, type MutationOperator } from './operator.ts';

const BUILT_IN = /^(Math\.(abs|ceil|floor|round|trunc)|Number|String|Array\.from|structuredClone)$/;
/** By custom these give their argument back in a regular form. */
const BY_NAME =
  /^(to[A-Z]|with(out)?(Leading|Trailing)|(strip|trim|clean|normali[sz]e|saniti[sz]e|(un)?escape|encode|decode|clamp|uniq|dedupe)([A-Zu]|$))/;
const IN_PLACE = /^(sort|reverse|splice)$/;

/** A value is used as it came: not rounded, clamped, escaped, copied or rid of repeats. Typical input hides this. */
export const conversion: MutationOperator = {
  name: 'conversion',
  *propose(node) {
    for (const raw of inputsOf(node)) yield replace(node, grouped(raw));
  },
};

function inputsOf(node: ts.Node): readonly ts.Expression[] {
  if (ts.isArrayLiteralExpression(node)) {
    const [only, ...others] = node.elements;
    if (!only || others.length > 0 || !ts.isSpreadElement(only)) return [];
    const source = only.expression;
    if (ts.isNewExpression(source) && source.expression.getText() === 'Set') return source.arguments ?? [];
    const { parent } = wrapped(node);
    return isAccess(parent) && IN_PLACE.test(accessedKey(parent) ?? '') ? [source] : [];
  }
  if (!ts.isCallExpression(node) || ts.isExpressionStatement(node.parent)) return [];
  const callee = node.expression.getText();
  const [first, second, third] = node.arguments;
  if (/^Math\.(min|max)$/.test(callee) && first && second && !third) {
    const without = (bound: ts.Expression, value: ts.Expression): ts.Expression[] =>
      ts.isSpreadElement(bound) || ts.isSpreadElement(value) || ts.isNumericLiteral(value) ? [] : [value];
    return [...without(first, second), ...without(second, first)];
  }
  const isConversion = (BUILT_IN.test(callee) && !second) || (ts.isIdentifier(node.expression) && BY_NAME.test(callee));
  return isConversion && first && !ts.isSpreadElement(first) ? [first] : [];
}

function grouped(node: ts.Expression): string {
  const isPrimary = ts.isIdentifier(node) || isAccess(node) || ts.isCallExpression(node);
  return isPrimary && !ts.isOptionalChain(node) ? node.getText() : `(${node.getText()})`;
}
