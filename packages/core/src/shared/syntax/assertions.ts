import { ts } from 'ts-morph';
import { accessedKey, contains, isAccess, unwrap } from './nodes.ts';

/** These pass for almost any value, or keep the expected one out of sight. */
const WEAK_MATCHERS =
  /^(toBeDefined|toBeTruthy|toBeFalsy|toBeTypeOf|toBeInstanceOf|toSatisfy|toMatch\w*Snapshot|toThrowErrorMatching\w*Snapshot)$/;
/** Such a query throws unless the page has just that element, whatever matcher follows. */
const EXACT_QUERY = /^screen\.(get|find)By\w+$/;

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

export function isWeak({ actual, matcher, modifiers, node }: ExpectCall): boolean {
  if (isExactQuery(actual)) return false;
  const isNegated = modifiers.includes('not');
  const isWildcard =
    node.arguments.length > 0 &&
    node.arguments.every((argument) => /^expect\.(any|anything)\(/.test(argument.getText()));
  return (
    WEAK_MATCHERS.test(matcher) ||
    isWildcard ||
    isEmptyMatcher(matcher, node) ||
    (isNegated && /^(toThrow(Error)?|toBe(Null|Undefined|NaN)?|to(Strict)?Equal)$/.test(matcher))
  );
}

/** Such as `screen.getByText('Saved')`. Only `screen` tells it from a repository's `findByTitle`. */
function isExactQuery(actual: ts.Expression): boolean {
  const node = ts.isAwaitExpression(actual) ? actual.expression : actual;
  return ts.isCallExpression(node) && EXACT_QUERY.test(node.expression.getText());
}

/** It asks for a part of the value, and names none. */
function isEmptyMatcher(matcher: string, { arguments: expected }: ts.CallExpression): boolean {
  const isPartial = /^(toMatchObject|toMatch|toContain)$/.test(matcher);
  const isExact = /^(to(Strict)?Equal|toThrow(Error)?)$/.test(matcher);
  return expected.length === 1 && (isPartial || isExact) && matchesAnything(expected[0]!, isPartial);
}

/** `isPartial`: an object or a text here stands for any that includes it. */
function matchesAnything(expected: ts.Expression, isPartial: boolean): boolean {
  const node = unwrap(expected);
  if (ts.isStringLiteralLike(node)) return isPartial && node.text === '';
  if (ts.isObjectLiteralExpression(node)) {
    const isOpen = (property: ts.ObjectLiteralElementLike): boolean =>
      ts.isPropertyAssignment(property) &&
      !ts.isStringLiteralLike(property.initializer) &&
      matchesAnything(property.initializer, true);
    return isPartial && node.properties.every(isOpen);
  }
  const [inner] = ts.isCallExpression(node) ? node.arguments : [];
  const name =
    inner && /^expect\.(object|array|string)Containing$/.exec((node as ts.CallExpression).expression.getText())?.[1];
  if (name === 'array') return ts.isArrayLiteralExpression(inner!) && inner.elements.length === 0;
  if (name === 'object')
    return (
      ts.isObjectLiteralExpression(inner!) &&
      inner.properties.every((each) => ts.isPropertyAssignment(each) && matchesAnything(each.initializer, false))
    );
  return name === 'string' && matchesAnything(inner!, true);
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
