import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { RECORDER } from '../../shared/jobs/record.ts';
import { expectCallOf, type ExpectCall } from '../../shared/syntax/assertions.ts';
import { readTest } from './cases.ts';

/** The expression that a statement of a test body evaluates. */
export function expressionOf(statement: ts.Statement): ts.Expression | undefined {
  if (ts.isExpressionStatement(statement)) return statement.expression;
  return ts.isVariableStatement(statement) ? statement.declarationList.declarations[0]?.initializer : undefined;
}

/** The assertion that a statement makes, awaits or keeps for later. */
export function assertionOf(statement: ts.Statement): ExpectCall | undefined {
  const expression = expressionOf(statement);
  return expression && expectCallOf(ts.isAwaitExpression(expression) ? expression.expression : expression);
}

/** A test that reports to the recorder instead of failing. `imported` are the names that it needs from modules of the project. */
export function withRecorder(path: string, code: string, imported: string[]): string {
  const { body } = readTest(path, code);
  const edited = new MagicString(code);
  edited.appendLeft(body.getStart() + 1, `${RECORDER}.begin({${imported}});try{`);
  body.statements.forEach((statement, index) => {
    const assertion = assertionOf(statement);
    if (assertion) {
      const { node, actual, modifiers, matcher } = assertion;
      const args = node.arguments.map((argument) => argument.getText());
      const chain = JSON.stringify([...modifiers, matcher]);
      const call = `${RECORDER}.check(${index},${chain},${actual.getText()},[${args}])`;
      edited.update(node.getStart(), node.end, call);
    }
    edited.appendLeft(statement.getStart(), `;${RECORDER}.at(${index});`);
  });
  return edited.appendRight(body.end - 1, `\n}catch(error){${RECORDER}.caught(error)}`).toString();
}
