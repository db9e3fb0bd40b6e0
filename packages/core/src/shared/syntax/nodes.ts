import { ts } from 'ts-morph';
import { componentOf, createSourceFile, parseErrorsOf } from './components.ts';

export type FunctionNode = ts.FunctionLikeDeclaration & { body: ts.ConciseBody };

export function parse(path: string, text: string): ts.SourceFile {
  return createSourceFile(path, text, { languageVersion: ts.ScriptTarget.Latest }, true);
}

/** The first syntax error, as `line: message`. */
export function syntaxErrorOf(file: ts.SourceFile): string | undefined {
  const { error, text } = componentOf(file) ?? { text: file.text };
  if (error) return `line ${lineOf(file, error.position)}: ${error.message}`;
  const first = parseErrorsOf(file).find(({ start }) => start <= text.length);
  return first && `line ${lineOf(file, first.start)}: ${ts.flattenDiagnosticMessageText(first.messageText, ' ')}`;
}

export function lineOf(file: ts.SourceFile, position: number): number {
  return file.getLineAndCharacterOfPosition(position).line + 1;
}

export function isFunctionNode(node: ts.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && 'body' in node && node.body !== undefined;
}

/** Visits `node` and all below it in source order. Returning `false` skips a node's children. */
export function walk(node: ts.Node, visit: (node: ts.Node) => boolean | void): void {
  if (visit(node) !== false) ts.forEachChild(node, (child) => walk(child, visit));
}

export function contains(node: ts.Node, wanted: (node: ts.Node) => boolean): boolean {
  return wanted(node) || ts.forEachChild(node, (child) => contains(child, wanted)) === true;
}

function isTransparent(node: ts.Node): node is ts.Node & { expression: ts.Expression } {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  );
}

/** The expression inside any parentheses and type assertions. */
export function unwrap(node: ts.Expression): ts.Expression {
  return isTransparent(node) ? unwrap(node.expression) : node;
}

/** `node` with the parentheses and type assertions around it. */
export function wrapped(node: ts.Node): ts.Node {
  return isTransparent(node.parent) ? wrapped(node.parent) : node;
}

export function isAccess(node: ts.Node): node is ts.PropertyAccessExpression | ts.ElementAccessExpression {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** The key of `a.key` or `a['key']`. */
export function accessedKey(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression)) {
    return node.argumentExpression.text;
  }
  return undefined;
}

/** The `a` of `a.b[c].d`. */
export function rootOf(node: ts.Expression): ts.Expression {
  const inner = unwrap(node);
  return isAccess(inner) ? rootOf(inner.expression) : inner;
}

export function operatorOf(node: ts.Node): string | undefined {
  if (ts.isBinaryExpression(node)) return ts.tokenToString(node.operatorToken.kind);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return ts.tokenToString(node.operator);
  return undefined;
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  return (
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
    node.operatorToken.kind <= ts.SyntaxKind.LastAssignment
  );
}

export function isUpdate(node: ts.Node): node is ts.PrefixUnaryExpression | ts.PostfixUnaryExpression {
  const operator = operatorOf(node);
  return operator === '++' || operator === '--';
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((modifier) => modifier.kind === kind) ?? false);
}

export function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundNames(element.name) : []));
}

/** The name that a reader would use for a function: its own, or that of what it is assigned to. */
export function functionName(node: FunctionNode): string | undefined {
  if (ts.isConstructorDeclaration(node)) return 'constructor';
  const holder = wrapped(node).parent;
  const name =
    node.name ??
    (ts.isVariableDeclaration(holder) || ts.isPropertyAssignment(holder) || ts.isPropertyDeclaration(holder)
      ? holder.name
      : undefined);
  if (name) return 'text' in name ? name.text : name.getText();
  if (!isAssignment(holder)) return undefined;
  return ts.isIdentifier(holder.left) ? holder.left.text : accessedKey(holder.left);
}
