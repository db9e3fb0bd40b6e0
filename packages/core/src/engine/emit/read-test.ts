import { ts } from 'ts-morph';
import { fixturesSetBy } from '../../shared/print/fixtures.ts';
import { parse, walk } from '../../shared/syntax/nodes.ts';
import { NO_STEPS, type RawTest, type TestCase } from '../../shared/test-case.ts';
import { HELPER_NAMES } from './helpers.ts';

/** The body of a test that came as one `it(...)` statement, with what it needs from the file around it. */
export function readRawTest(
  path: string,
  code: string,
): Omit<TestCase, 'titles' | 'name' | 'needsMocks'> & { raw: RawTest } {
  const file = parse(path, code);
  const calls = new Set<string>();
  walk(file, (node) => void (ts.isCallExpression(node) && calls.add(node.expression.getText().replace(/\s/g, ''))));
  const [statement] = file.statements;
  const call = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
  const title = call && ts.isCallExpression(call) ? call.arguments[0] : undefined;
  return {
    ...NO_STEPS,
    helpers: HELPER_NAMES.filter((name) => calls.has(name)),
    raw: {
      code,
      title: title && ts.isStringLiteralLike(title) ? { start: title.getStart(), end: title.end } : undefined,
      fixtures: fixturesSetBy(calls),
    },
  };
}
