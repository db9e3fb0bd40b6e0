import { ts } from 'ts-morph';
import { accessedKey, contains, isAccess, unwrap } from './nodes.ts';

/** These pass for almost any value, or keep the expected one out of sight. */
const WEAK_MATCHERS =
  /^(toBeDefined|toBeTruthy|toBeFalsy|toBeTypeOf|toBeInstanceOf|toSatisfy|toMatch\w*Snapshot|toThrowErrorMatching\w*Snapshot)$/;

export interface ExpectCall {
  /** The argument of `expect`. */
  actual: ts.Expression;
  modifiers: string[];
  matcher: string;
  node: ts.CallExpression;
}

/** Reads `expect(actual).not.toBe(expected)` and the like. */
export function expectCallOf(node: ts.Node): ExpectCall | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const names: string[] = [];
  let head: ts.Expression = node.expression;
  for (; isAccess(head); head = head.expression) names.unshift(accessedKey(head) ?? '');
  const actual =
    ts.isCallExpression(head) && /^expect(\.soft)?$/.test(head.expression.getText()) ? head.arguments[0] : undefined;
  return actual && names.length > 0
    ? { actual, matcher: names.at(-1)!, modifiers: names.slice(0, -1), node }
    : undefined;
}

export function isWeak({ matcher, modifiers, node }: ExpectCall): boolean {
  const isNegated = modifiers.includes('not');
  const isWildcard =
    node.arguments.length > 0 &&
    node.arguments.every((argument) => /^expect\.(any|anything)\(/.test(argument.getText()));
  return (
    WEAK_MATCHERS.test(matcher) ||
    isWildcard ||
    (isNegated && /^(toThrow(Error)?|toBe(Null|Undefined|NaN)?|to(Strict)?Equal)$/.test(matcher))
  );
}

/** It compares a constant, or a thing with itself. */
export function isTautology({ actual, node }: ExpectCall): boolean {
  const isConstant = !contains(
    actual,
    (inner) =>
      ts.isIdentifier(inner) &&
      inner.text !== 'undefined' &&
      !(ts.isPropertyAssignment(inner.parent) && inner.parent.name === inner),
  );
  return isConstant || unwrap(actual).getText() === node.arguments[0]?.getText();
}
