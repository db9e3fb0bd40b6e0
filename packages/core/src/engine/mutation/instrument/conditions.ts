import { ts } from 'ts-morph';
import { COMPARISON_SWAPS, type Comparison } from '../../../shared/mutation-plan.ts';
import { contains, isAssignment, isUpdate, operatorOf, wrapped } from '../../../shared/syntax/nodes.ts';

export function comparisonOf(node: ts.Node): Comparison | undefined {
  const operator = operatorOf(node);
  return operator !== undefined && operator in COMPARISON_SWAPS ? (operator as Comparison) : undefined;
}

export function isJunction(node: ts.Node): node is ts.BinaryExpression {
  const operator = operatorOf(node);
  return operator === '&&' || operator === '||';
}

/** The kind of statement or expression whose whole condition is `node`, if there is one. */
export function decides(node: ts.Node): 'choice' | 'loop' | undefined {
  const whole = wrapped(node);
  const { parent } = whole;
  if (ts.isIfStatement(parent) && parent.expression === whole) return 'choice';
  if (ts.isConditionalExpression(parent) && parent.condition === whole) return 'choice';
  if ((ts.isWhileStatement(parent) || ts.isDoStatement(parent)) && parent.expression === whole) return 'loop';
  return ts.isForStatement(parent) && parent.condition === whole ? 'loop' : undefined;
}

/** Only the truth of `node` matters, not its value. */
export function isTruthTested(node: ts.Node): boolean {
  const whole = wrapped(node);
  const { parent } = whole;
  if (decides(node) || operatorOf(parent) === '!') return true;
  return isJunction(parent) && isTruthTested(parent);
}

/** A condition with no `&&`, `||` or `!` left to split off. */
export function isAtom(node: ts.Node): boolean {
  if (comparisonOf(node)) return true;
  if (!ts.isExpression(node) || isJunction(node) || operatorOf(node) === '!') return false;
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) return false;
  const whole = wrapped(node);
  return isTruthTested(node) || (isJunction(whole.parent) && whole.parent.left === whole);
}

export function mayHaveEffects(node: ts.Node): boolean {
  return contains(
    node,
    (inner) =>
      ts.isCallLikeExpression(inner) ||
      isAssignment(inner) ||
      isUpdate(inner) ||
      ts.isAwaitExpression(inner) ||
      ts.isYieldExpression(inner) ||
      ts.isDeleteExpression(inner),
  );
}

export function guardsThrow(node: ts.Node): boolean {
  const statement = ts.findAncestor(node, ts.isStatement);
  if (!statement || !ts.isIfStatement(statement)) return false;
  const { thenStatement: body } = statement;
  return ts.isThrowStatement(ts.isBlock(body) ? (body.statements.at(-1) ?? body) : body);
}
