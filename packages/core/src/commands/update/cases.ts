import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { endOf, flatten, partsOf, type FilePart } from '../../engine/emit/ownership.ts';
import { printString } from '../../shared/print/literals.ts';
import { isFunctionNode, parse, unwrap, walk } from '../../shared/syntax/nodes.ts';

/** One generated test. A row of `it.each` is unfolded into a test of its own. */
export interface GeneratedTest {
  titles: string[];
  name: string;
  /** One plain `it(...)` statement. */
  code: string;
  /** Where it stands in the file. The rows of a table share one. */
  statement: ts.Statement;
  part: FilePart;
  row?: ts.ObjectLiteralExpression;
}

export interface PlainTest {
  title: ts.StringLiteralLike;
  body: ts.Block;
}

/** The generated tests of a file, but for those in a form that no author writes. */
export function casesOf(file: ts.SourceFile): GeneratedTest[] {
  return flatten(partsOf(file))
    .filter(({ author, name }) => author !== 'user' && name !== undefined)
    .flatMap((part) => casesIn(part).map((each) => ({ ...each, part })));
}

export function readTest(path: string, code: string): PlainTest {
  const { expression } = parse(path, code).statements[0] as ts.ExpressionStatement;
  const [title, callback] = (expression as ts.CallExpression).arguments;
  return { title: title as ts.StringLiteralLike, body: (callback as ts.ArrowFunction).body as ts.Block };
}

/** The file with each case as `codeOf` gives it or else skipped. */
export function withCases(
  file: ts.SourceFile,
  cases: GeneratedTest[],
  codeOf: (each: GeneratedTest) => string | undefined,
): MagicString {
  const edited = new MagicString(file.text);
  for (const statement of new Set(cases.map((each) => each.statement))) {
    const codes = cases.flatMap((each) => {
      if (each.statement !== statement) return [];
      return codeOf(each) ?? `${/^\w+/.exec(each.code)![0]}.skip('', () => {})`;
    });
    edited.overwrite(statement.getStart(), statement.end, codes.join(';\n'));
  }
  return edited;
}

function casesIn({ statement, titles }: FilePart): Omit<GeneratedTest, 'part'>[] {
  if (!ts.isExpressionStatement(statement) || !ts.isCallExpression(statement.expression)) return [];
  const { expression: callee, arguments: args } = statement.expression;
  const [title, callback] = args;
  if (!title || !ts.isStringLiteralLike(title) || !callback || !isFunctionNode(callback) || !ts.isBlock(callback.body))
    return [];
  const code = statement.getSourceFile().text.slice(statement.getStart(), endOf(statement));
  if (/^(it|test)$/.test(callee.getText())) return [{ titles, name: title.text, code, statement }];

  const isTable = ts.isCallExpression(callee) && /^(it|test)\.each$/.test(callee.expression.getText());
  const table = isTable && callee.arguments[0] && unwrap(callee.arguments[0]);
  if (!table || !ts.isArrayLiteralExpression(table) || !table.elements.every(ts.isObjectLiteralExpression)) return [];
  return table.elements.filter(ts.isObjectLiteralExpression).map((row) => {
    const cells = cellsOf(row);
    const name = title.text.replace(/\$(\w+)/g, (text, key: string) => cells.get(key)?.getText() ?? text);
    const opening = `${callee.getFirstToken()!.getText()}(${printString(name)}, ${callback.modifiers ? 'async ' : ''}() => `;
    return { titles, name, code: `${opening}${inlined(callback.body, cells)});`, statement, row };
  });
}

export function cellsOf({ properties }: ts.ObjectLiteralExpression): Map<string, ts.Expression> {
  return new Map(
    properties
      .filter(ts.isPropertyAssignment)
      .map((cell) => [cell.name.getText().replace(/['"]/g, ''), cell.initializer]),
  );
}

/** A table's body with one row's values in place of the parameters. */
function inlined(body: ts.Node, cells: Map<string, ts.Expression>): string {
  const edited = new MagicString(body.getSourceFile().text);
  walk(body, (node) => {
    const cell = ts.isIdentifier(node) && cells.get(node.text);
    if (!cell) return;
    if (ts.isShorthandPropertyAssignment(node.parent)) edited.appendLeft(node.end, `: ${cell.getText()}`);
    else if ((node.parent as ts.NamedDeclaration).name !== node)
      edited.overwrite(node.getStart(), node.end, cell.getText());
  });
  return edited.slice(body.getStart(), body.end);
}
