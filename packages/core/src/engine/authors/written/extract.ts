// Finds the tests in a text, which may be a whole test file or a model's reply.
import { ts } from 'ts-morph';
import { freeNamesIn } from '../../../shared/syntax/names.ts';
import { loadedSpecifier } from '../../../shared/syntax/names.ts';
import {
  boundNames,
  isAssignment,
  isFunctionNode,
  lineOf,
  parse,
  rootOf,
  syntaxErrorOf,
  walk,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { loopRowsOf, NO_ROW, tableRowsOf, titleFor, withRow, type TableRow } from './tables.ts';

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n([\s\S]*?)(?:^[ \t]*\1[ \t]*$|(?![\s\S]))/gm;
const CODE_START = /^[ \t]*(?:(?:import|const|let|function|class)\s|(?:describe|it|test|beforeEach|vi|jest)[.(])/m;
const TEST_START = /^[ \t>*\d.)`-]*(?=(?:it|test)(?:\.\w+)*\(\s*['"`[])/gm;
const TEST = /^(it|test)$/;
const BLOCK = /^(describe|suite)$/;
/** These change how a test is scheduled, and not what it checks. */
const HARMLESS_MODIFIER = /^(concurrent|sequential|only|each|for)$/;

/** Something declared outside the tests, which some of them may use. */
export interface SharedCode {
  names: string[];
  code: string;
}

interface Surroundings {
  /** The `describe` blocks around it, outermost first. */
  titles: string[];
  shared: SharedCode[];
  /** The statements that run before it, and those that run after it. */
  setUp: string[];
  tearDown: string[];
  /** What the tables and loops around it give its variables. */
  row: TableRow;
}

export interface FoundTest extends Omit<Surroundings, 'row'> {
  name: string;
  line: number;
  /** The whole `it(...)` call, as its author wrote it. */
  code: string;
  /** Absent if it is skipped or in some other way no plain test. */
  body?: { statements: string; parameter: string };
}

const NOTHING_AROUND: Surroundings = { titles: [], shared: [], setUp: [], tearDown: [], row: NO_ROW };

/** The code in a reply: its fenced blocks, of which the last may be cut off, or else the text from its first line of code. */
export function blocksIn(reply: string): string[] {
  const text = reply.replaceAll('\r\n', '\n');
  const fenced = [...text.matchAll(FENCED)].map((match) => match[2]!).filter((code) => code.trim() !== '');
  return fenced.length > 0 ? fenced : [text.slice(Math.max(0, text.search(CODE_START)))];
}

export function codeIn(reply: string): string {
  return blocksIn(reply).join('\n');
}

/** Each whole test in some code, with one for each row of a table. `path` settles the syntax by its extension. */
export function testsIn(code: string, path: string): FoundTest[] {
  const file = parse(path, code);
  const found = testsAmong(file.statements, NOTHING_AROUND);
  if (syntaxErrorOf(file)) {
    // Prose or a broken test can swallow the tests after it, so each is also read from its own first line.
    const starts = [...code.matchAll(TEST_START)].map((match) => match.index + match[0].length);
    for (const [index, start] of starts.entries()) {
      let first: ts.CallExpression | undefined;
      walk(parse(path, code.slice(start, starts[index + 1])), (node) => {
        if (!first && isCallOf(node, TEST)) first = node as ts.CallExpression;
        return !first;
      });
      if (first && !found.some((test) => test.code === first!.getText()))
        found.push(...testsOf(first, NOTHING_AROUND).map((test) => ({ ...test, line: lineOf(file, start) })));
    }
  }
  const distinct = new Map(found.toReversed().map((test) => [JSON.stringify({ ...test, line: 0 }), test]));
  return [...distinct.values()]
    .reverse()
    .filter((test) => !syntaxErrorOf(parse(path, test.code)))
    .sort((a, b) => a.line - b.line);
}

function testsAmong(statements: readonly ts.Statement[], outer: Surroundings): FoundTest[] {
  const around = surroundingsAmong(statements, outer);
  return statements.flatMap((statement): FoundTest[] => {
    const call = callIn(statement);
    if (call && isCallOf(call, BLOCK))
      return (rowsOf(call, around.row) ?? [around.row]).flatMap((row) => {
        const titles = [...around.titles, titleFor(call.arguments[0], row)];
        const tests = testsAmong(statementsOf(callbackOf(call).body), { ...around, titles, row });
        return isPlain(call) ? tests : tests.map((test) => ({ ...test, body: undefined }));
      });
    if (call && isCallOf(call, TEST)) return testsOf(call, around);
    const loop = loopRowsOf(statement, around.row);
    if (loop) return loop.rows.flatMap((row) => testsAmong(statementsOf(loop.body), { ...around, row }));
    const tests: FoundTest[] = [];
    walk(statement, (node) => {
      if (!isCallOf(node, TEST)) return true;
      if (ts.isExpressionStatement(node.parent)) tests.push(...testsOf(node as ts.CallExpression, around));
      return false;
    });
    return tests;
  });
}

function testsOf(call: ts.CallExpression, { row: outer, ...around }: Surroundings): FoundTest[] {
  const { body, parameters } = callbackOf(call);
  const rows = rowsOf(call, outer);
  return (rows ?? [outer]).map((row) => {
    const statements = ts.isBlock(body) ? body.getText().slice(1, -1).trim() : `${body.getText()};`;
    const path = call.getSourceFile().fileName;
    const filled = (code: string): string => withRow(path, code, row);
    const parameter = ts.isCallExpression(call.expression) ? '' : (parameters[0]?.getText() ?? '');
    const shared = around.shared.map((each) => ({ ...each, code: filled(each.code) }));
    // A row may use the helpers before its table, and those within a `describe.each` may use the row.
    const rowNames = row.declarations.flatMap(({ names }) => names);
    const firstUse = shared.findIndex(({ code }) => rowNames.some((name) => freeNamesIn(path, code).has(name)));
    return {
      titles: around.titles,
      shared: shared.toSpliced(firstUse === -1 ? shared.length : firstUse, 0, ...row.declarations),
      setUp: around.setUp.map(filled),
      tearDown: around.tearDown.map(filled),
      name: titleFor(call.arguments[0], row),
      line: lineOf(call.getSourceFile(), call.getStart()),
      code: call.getText(),
      body: rows && isPlain(call) ? { statements: filled(statements), parameter } : undefined,
    };
  });
}

/** One row for a call with no table, and none if its table cannot be read. */
function rowsOf(call: ts.CallExpression, outer: TableRow): TableRow[] | undefined {
  if (ts.isTaggedTemplateExpression(call.expression)) return undefined;
  return ts.isCallExpression(call.expression) ? tableRowsOf(call.expression, callbackOf(call), outer) : [outer];
}

function surroundingsAmong(statements: readonly ts.Statement[], outer: Surroundings): Surroundings {
  const shared = statements.flatMap((statement) => {
    const names = isImport(statement) ? [] : declaredNames(statement);
    return names.length > 0 ? [{ names, code: statement.getText().replace(/^export\s+(default\s+)?/, '') }] : [];
  });
  const hooked = (name: RegExp): string[] =>
    statements.flatMap((statement) => {
      const call = callIn(statement);
      if (!call || !isCallOf(call, name)) return [];
      const { body } = callbackOf(call);
      return ts.isBlock(body) ? body.statements.map((each) => each.getText()) : [`${body.getText()};`];
    });
  const isShadowed = ({ names }: SharedCode): boolean =>
    shared.some((own) => own.names.some((name) => names.includes(name)));
  return {
    ...outer,
    shared: [
      ...outer.shared.filter((each) => !isShadowed(each)),
      ...shared.filter((each) => shared.findLast(({ names }) => names[0] === each.names[0]) === each),
    ],
    setUp: [
      ...outer.setUp,
      ...statements.filter(isLooseSetUp).map((each) => each.getText()),
      ...hooked(/^before(Each|All)?$/),
    ],
    tearDown: [...hooked(/^after(Each|All)?$/), ...outer.tearDown],
  };
}

/** A call or an assignment among the tests. In a text with errors, it may just be prose. */
function isLooseSetUp(statement: ts.Statement): boolean {
  if (!ts.isExpressionStatement(statement) || syntaxErrorOf(statement.getSourceFile())) return false;
  const isStructure =
    /^(await\s+)?((describe|suite|it|test|(before|after)(Each|All)?|require|import)\b|(vi|jest)\.(hoisted|\w*[mM]ock(Module)?)\()/;
  let holdsTests = false;
  walk(statement, (node) => void (holdsTests ||= isCallOf(node, TEST)));
  return (
    !holdsTests &&
    !isStructure.test(statement.getText()) &&
    (callIn(statement) !== undefined || isAssignment(statement.expression))
  );
}

/** It binds names of another module, by `import` or by `require`. */
export function isImport(statement: ts.Statement): boolean {
  if (ts.isImportDeclaration(statement)) return true;
  const value = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0]?.initializer : undefined;
  return value !== undefined && loadedSpecifier(ts.isAwaitExpression(value) ? value.expression : value) !== undefined;
}

export function callIn(statement: ts.Statement): ts.CallExpression | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  const { expression } = statement;
  const call = ts.isAwaitExpression(expression) || ts.isVoidExpression(expression) ? expression.expression : expression;
  return ts.isCallExpression(call) ? call : undefined;
}

/** `it(...)`, and also `it.each(rows)(...)` and the like. */
function isCallOf(node: ts.Node, name: RegExp): boolean {
  if (!ts.isCallExpression(node)) return false;
  const root = rootOf(calleeOf(node));
  return ts.isIdentifier(root) && name.test(root.text) && node.arguments.some(isFunctionNode);
}

function calleeOf({ expression }: ts.CallExpression): ts.Expression {
  return ts.isCallExpression(expression)
    ? expression.expression
    : ts.isTaggedTemplateExpression(expression)
      ? expression.tag
      : expression;
}

function isPlain(call: ts.CallExpression): boolean {
  const [, ...modifiers] = calleeOf(call)
    .getText()
    .split(/\s*\.\s*/);
  const isOff = call.arguments.some(
    (each) => ts.isObjectLiteralExpression(each) && /\b(skip|todo|fails)\b/.test(each.getText()),
  );
  return !isOff && modifiers.every((modifier) => HARMLESS_MODIFIER.test(modifier));
}

function callbackOf(call: ts.CallExpression): FunctionNode {
  return call.arguments.find(isFunctionNode) as ts.Node as FunctionNode;
}

function statementsOf(body: ts.Node): readonly ts.Statement[] {
  if (ts.isBlock(body)) return body.statements;
  return ts.isStatement(body) ? [body] : parse(body.getSourceFile().fileName, body.getText()).statements;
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
