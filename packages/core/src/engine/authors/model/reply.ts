import { ts } from 'ts-morph';
import { boundNames, isFunctionNode, parse, rootOf, syntaxErrorOf, walk } from '../../../shared/syntax/nodes.ts';

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n([\s\S]*?)(?:^[ \t]*\1[ \t]*$|(?![\s\S]))/gm;
const CODE_START = /^[ \t]*(?:(?:import|const|let|function|class)\s|(?:describe|it|test|beforeEach|vi)[.(])/m;
const TEST_START = /^[ \t>*\d.)`-]*(?=(?:it|test)(?:\.\w+)*\(\s*['"`[])/gm;

/** Something declared outside the tests, which some of them may use. */
export interface SharedCode {
  names: string[];
  code: string;
}

export interface RepliedTest {
  /** The whole `it(...)` call, as the model wrote it. */
  code: string;
  /** From the blocks around it, outermost first. */
  shared: SharedCode[];
  /** The bodies of the `beforeEach` and `beforeAll` hooks around it. */
  setUp: string[];
}

/** The code in a reply: its fenced blocks, of which the last may be cut off, or else the text from its first line of code. */
export function codeIn(reply: string): string[] {
  const text = reply.replaceAll('\r\n', '\n');
  const fenced = [...text.matchAll(FENCED)].map((match) => match[2]!).filter((code) => code.trim() !== '');
  return fenced.length > 0 ? fenced : [text.slice(Math.max(0, text.search(CODE_START)))];
}

/** Each whole test in a reply, whatever surrounds it. `path` is the test file, whose extension settles the syntax. */
export function testsIn(reply: string, path: string): RepliedTest[] {
  const code = codeIn(reply).join('\n');
  const tests = new Map<string, RepliedTest>();
  const add = (test: RepliedTest): void => {
    if (!tests.has(test.code) && !syntaxErrorOf(parse(path, test.code))) tests.set(test.code, test);
  };
  walk(parse(path, code), (node) => {
    if (!isCallOf(node, /^(it|test)$/)) return true;
    if (ts.isExpressionStatement(node.parent)) add({ code: node.getText(), ...surroundingsOf(node) });
    return false;
  });

  // Prose or a broken test can swallow the tests after it, so each is also read from its own first line.
  const starts = [...code.matchAll(TEST_START)].map((match) => match.index + match[0].length);
  for (const [index, start] of starts.entries()) {
    let first: ts.Node | undefined;
    walk(parse(path, code.slice(start, starts[index + 1])), (node) => {
      if (!first && isCallOf(node, /^(it|test)$/)) first = node;
      return !first;
    });
    if (first) add({ code: first.getText(), shared: [], setUp: [] });
  }
  return [...tests.values()].sort((a, b) => code.indexOf(a.code) - code.indexOf(b.code));
}

/** `it(...)`, and also `it.each(rows)(...)` and the like. */
function isCallOf(node: ts.Node, name: RegExp): node is ts.CallExpression {
  if (!ts.isCallExpression(node)) return false;
  const root = rootOf(ts.isCallExpression(node.expression) ? node.expression.expression : node.expression);
  return ts.isIdentifier(root) && name.test(root.text) && node.arguments.some(isFunctionNode);
}

function surroundingsOf(test: ts.Node): Pick<RepliedTest, 'shared' | 'setUp'> {
  const statements: ts.Statement[] = [];
  for (let node = test.parent; node; node = node.parent)
    if (ts.isBlock(node) || ts.isSourceFile(node)) statements.unshift(...node.statements);
  return {
    shared: statements.flatMap((statement) => {
      const names = declaredNames(statement);
      return names.length > 0 ? [{ names, code: statement.getText().replace(/^export\s+(default\s+)?/, '') }] : [];
    }),
    setUp: statements.flatMap((statement) => {
      const call = ts.isExpressionStatement(statement) ? statement.expression : statement;
      const [hook] = isCallOf(call, /^before(Each|All)$/) ? call.arguments : [];
      return hook && isFunctionNode(hook) ? [statementsIn(hook.body)] : [];
    }),
  };
}

/** The text of a function's body, as statements. */
export function statementsIn(body: ts.ConciseBody): string {
  return ts.isBlock(body) ? body.getText().slice(1, -1).trim() : `${body.getText()};`;
}

export function declaredNames(statement: ts.Node): string[] {
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.flatMap(({ name }) => boundNames(name));
  const isNamed =
    ts.isFunctionDeclaration(statement) ||
    ts.isClassDeclaration(statement) ||
    ts.isInterfaceDeclaration(statement) ||
    ts.isTypeAliasDeclaration(statement) ||
    ts.isEnumDeclaration(statement);
  return isNamed && statement.name ? [statement.name.text] : [];
}
