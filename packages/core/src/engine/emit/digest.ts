// What a statement says, apart from all that a formatter decides. Marks in users' files hold these digests, so the
// result for a given statement must never change.
import { createHash } from 'node:crypto';
import { ts } from 'ts-morph';

const DIGEST_LENGTH = 5;
const LAYOUT_TOKENS = new Set([';', ',', '(', ')']);
const LOADER =
  /^(import|require|(vi|jest|mock)\.(module|(do)?(un)?mock|(import|require)(actual|mock)|unstable_mockModule))$/i;

/** `context` is hashed along with the code. */
export function digestOf(node: ts.Node, context: string[]): string {
  const hash = createHash('sha256').update(JSON.stringify([context, tokensOf(node)]));
  return (hash.digest().readUInt32BE() % 36 ** DIGEST_LENGTH).toString(36).padStart(DIGEST_LENGTH, '0');
}

/** A string that names a module by a relative path. */
export function isRelativeSpecifier(node: ts.Node): node is ts.StringLiteralLike {
  if (!ts.isStringLiteralLike(node) || !/^\.\.?(\/|$)/.test(node.text)) return false;
  const { parent } = node;
  if (ts.isCallExpression(parent)) return parent.arguments[0] === node && LOADER.test(parent.expression.getText());
  return ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || ts.isImportTypeNode(parent.parent);
}

/** The comments between a node's first and last token. For a file, all of them. */
export function commentsIn(node: ts.Node): ts.CommentRange[] {
  const { text } = node.getSourceFile();
  const start = ts.isSourceFile(node) ? 0 : node.getStart();
  if (!/\/[/*]/.test(text.slice(start, node.end))) return [];
  const found = new Map<number, ts.CommentRange>();
  const visit = (each: ts.Node): void => {
    if (ts.isJSDoc(each) || ts.isJsxText(each)) return;
    if (!ts.isToken(each)) return each.getChildren().forEach(visit);
    for (const read of [ts.getTrailingCommentRanges, ts.getLeadingCommentRanges])
      for (const range of read(text, each.pos) ?? []) if (range.pos >= start) found.set(range.pos, range);
  };
  visit(node);
  return [...found.values()];
}

function tokensOf(node: ts.Node): string[] {
  if (ts.isJSDoc(node) || ts.isEmptyStatement(node)) return [];
  if (ts.isParenthesizedExpression(node)) return tokensOf(node.expression);
  if (ts.isParenthesizedTypeNode(node)) return tokensOf(node.type);
  // It changes when either file moves.
  if (isRelativeSpecifier(node)) return ['"./'];
  if (ts.isJsxText(node)) return node.text.match(/\S/g) ?? [];
  if (ts.isJsxExpression(node) && /^\{\s*(['"]) \1\s*\}$/.test(node.getText())) return [];
  if (ts.isStringLiteralLike(node) || ts.isNumericLiteral(node) || ts.isIdentifier(node)) {
    const isKey = (node.parent as ts.NamedDeclaration).name === node;
    return [isKey || !ts.isStringLiteralLike(node) ? node.text : `"${node.text}`];
  }
  if (ts.isBigIntLiteral(node)) return [`${BigInt(node.text.slice(0, -1))}n`];
  if (ts.isRegularExpressionLiteral(node)) return [node.text.replace(/\w*$/, (flags) => [...flags].sort().join(''))];
  if (ts.isTemplateLiteralToken(node)) return [`\`${node.text}`];
  if (ts.isToken(node)) return LAYOUT_TOKENS.has(node.getText()) ? [] : [node.getText()];
  // A wrapped union gains a leading bar.
  if (ts.isUnionTypeNode(node)) return node.types.flatMap((type) => ['|', ...tokensOf(type)]);
  const inner = node.getChildren().flatMap(tokensOf);
  return node.kind === ts.SyntaxKind.SyntaxList ? inner : ['(', ...inner, ')'];
}
