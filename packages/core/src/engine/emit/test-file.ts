import { ts } from 'ts-morph';
import { BLOCK_MARK, isGeneratedFile } from '../../shared/marks.ts';
import { boundNames, isFunctionNode, rootOf } from '../../shared/syntax/nodes.ts';

/** A `describe` call with a plain title. */
export interface Block {
  title: string;
  statement: ts.Statement;
  body: ts.Block;
}

export function blocksIn(statements: readonly ts.Statement[]): Block[] {
  return statements.flatMap((statement) => {
    if (!ts.isExpressionStatement(statement) || !ts.isCallExpression(statement.expression)) return [];
    const { expression: callee, arguments: args } = statement.expression;
    const [title, factory] = [args[0], args.at(-1)];
    const isBlock =
      callee.getText() === 'describe' && title && ts.isStringLiteralLike(title) && factory && isFunctionNode(factory);
    return isBlock && ts.isBlock(factory.body) ? [{ title: title.text, statement, body: factory.body }] : [];
  });
}

/** The arguments of a statement that is a call. */
export function argumentsOf(statement: ts.Statement): readonly ts.Expression[] {
  return ((statement as ts.ExpressionStatement).expression as ts.CallExpression).arguments;
}

/** The name that a statement's call starts with: `it` for `it.each(rows)(title, body)`. */
export function calledName(statement: ts.Statement): string | undefined {
  let node = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  while (node && ts.isCallExpression(node)) node = rootOf(node.expression);
  return node && ts.isIdentifier(node) ? node.text : undefined;
}

/** The top-level `describe` blocks that may hold generated tests. */
export function generatedBlocksOf(file: ts.SourceFile): Block[] {
  const isMarked = ({ statement }: Block): boolean =>
    file.text.slice(statement.pos, statement.getStart()).includes(BLOCK_MARK);
  return blocksIn(file.statements).filter((block) => isGeneratedFile(file.text) || isMarked(block));
}

/** The text of the hooks that a block runs around each test. */
export function hooksIn({ body }: Block): string {
  return body.statements
    .filter((statement) => /^(before|after)Each$/.test(calledName(statement) ?? ''))
    .map((statement) => statement.getText())
    .join('\n');
}

export function topLevelNamesOf(file: ts.SourceFile): Set<string> {
  const names = file.statements.flatMap((statement) => {
    if (ts.isVariableStatement(statement))
      return statement.declarationList.declarations.flatMap(({ name }) => boundNames(name));
    if (ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement) || ts.isEnumDeclaration(statement))
      return statement.name?.text ?? [];
    const { name, namedBindings } = (ts.isImportDeclaration(statement) && statement.importClause) || {};
    const others = namedBindings && (ts.isNamespaceImport(namedBindings) ? [namedBindings] : namedBindings.elements);
    return [...(name ? [name.text] : []), ...(others ?? []).map((element) => element.name.text)];
  });
  return new Set(names);
}

export function lineEndingOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
