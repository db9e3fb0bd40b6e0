import { ts } from 'ts-morph';
import {
  accessedKey,
  contains,
  isAccess,
  isFunctionNode,
  parse,
  syntaxErrorOf,
  unwrap,
  walk,
} from '../syntax/nodes.ts';

/** These pass for almost any value, or keep the expected one out of sight. */
const WEAK_MATCHERS =
  /^(toBeDefined|toBeTruthy|toBeFalsy|toBeTypeOf|toBeInstanceOf|toSatisfy|toMatch\w*Snapshot|toThrowErrorMatching\w*Snapshot)$/;
const FORBIDDEN_CALLS = /^(vi|jest)\.(mock|doMock|unmock|doUnmock|importActual|importMock)$|^(require|eval|Function)$/;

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

/** What is wrong with a candidate on its face. `subjects` are the names that it must not replace. */
export function faultInForm(path: string, code: string, subjects: string[]): string | undefined {
  const file = parse(path, code);
  const syntaxError = syntaxErrorOf(file);
  if (syntaxError) return `it does not parse: ${syntaxError}`;
  const [statement] = file.statements;
  const call =
    file.statements.length === 1 && ts.isExpressionStatement(statement!) && ts.isCallExpression(statement.expression)
      ? statement.expression
      : undefined;
  const isPlain =
    call &&
    /^(it|test)$/.test(call.expression.getText()) &&
    call.arguments.length === 2 &&
    ts.isStringLiteralLike(call.arguments[0]!);
  if (!isPlain || !isFunctionNode(call.arguments[1]!))
    return 'it is not one plain test, with no skip, only, todo, fails, each or options';
  if (/(\/\/|\/\*)\s*@ts-(ignore|nocheck|expect-error)/.test(code.replace(/'(?:\\.|[^'\\\n])*'/g, '')))
    return 'it silences the type checker';

  const assertions: ExpectCall[] = [];
  let fault: string | undefined;
  walk(call.arguments[1], (node) => {
    const assertion = expectCallOf(node);
    if (assertion) assertions.push(assertion);
    if (!ts.isCallExpression(node)) return;
    const callee = node.expression.getText();
    const [first, second] = node.arguments;
    if (FORBIDDEN_CALLS.test(callee)) fault ??= `it calls ${callee}, and only the skeleton mocks or loads modules`;
    if (callee === 'import' && !/^['"]\.{1,2}\/[^?]*$/.test(first?.getText() ?? ''))
      fault ??= 'it imports something other than a module of the project';
    if (callee === 'vi.spyOn' && second && ts.isStringLiteralLike(second) && subjects.includes(second.text))
      fault ??= 'it mocks its own subject';
    const printed =
      callee === 'String'
        ? first
        : accessedKey(node.expression) === 'toString'
          ? (node.expression as ts.PropertyAccessExpression).expression
          : undefined;
    if (printed && subjects.includes(accessedKey(printed) ?? printed.getText())) fault ??= 'it reads source text';
  });
  if (fault) return fault;
  if (assertions.length === 0) return 'it asserts nothing';
  return assertions.every((assertion) => isWeak(assertion) || isTautology(assertion))
    ? 'its assertions would hold for almost any result'
    : undefined;
}
