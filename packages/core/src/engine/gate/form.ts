import { ts } from 'ts-morph';
import { holdsDirective } from '../../shared/print/directives.ts';
import { expectCallOf, isTautology, isWeak, type ExpectCall } from '../../shared/syntax/assertions.ts';
import { accessedKey, isFunctionNode, parse, syntaxErrorOf, walk } from '../../shared/syntax/nodes.ts';

const FORBIDDEN_CALLS = /^(vi|jest)\.(mock|doMock|unmock|doUnmock|importActual|importMock)$|^(require|eval|Function)$/;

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
  if (holdsDirective(code)) return 'it holds text that the test runner would obey';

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
