import { ts } from 'ts-morph';

/** `text` in place of a span of one source file. */
export interface TextEdit {
  kind: string;
  start: number;
  end: number;
  text: string;
}

/** Replacements for a node, by the name of their kind. */
export type Rewrites = Record<string, (node: ts.Node) => string | false | undefined>;

/** Every edit that `rewrites` offer in the code of a file. */
export function editsOf(path: string, source: string, rewrites: Rewrites): TextEdit[] {
  const edits: TextEdit[] = [];
  function visit(node: ts.Node): void {
    if (ts.isTypeNode(node) || ts.isInterfaceDeclaration(node) || ts.isImportDeclaration(node)) return;
    for (const [kind, rewrite] of Object.entries(rewrites)) {
      const text = rewrite(node);
      if (typeof text === 'string' && text !== node.getText())
        edits.push({ kind, start: node.getStart(), end: node.end, text });
    }
    ts.forEachChild(node, visit);
  }
  ts.forEachChild(ts.createSourceFile(path, source, ts.ScriptTarget.Latest, true), visit);
  return edits;
}

export function operatorOf(node: ts.Node): string {
  return ts.isBinaryExpression(node) ? node.operatorToken.getText() : '';
}

/** The text of `node`, with each of some nodes within it replaced. */
export function withReplaced(node: ts.Node, replacements: [ts.Node, string][]): string {
  const offset = node.getStart();
  return replacements
    .toSorted(([a], [b]) => b.getStart() - a.getStart())
    .reduce(
      (text, [inner, next]) => text.slice(0, inner.getStart() - offset) + next + text.slice(inner.end - offset),
      node.getText(),
    );
}

export function descendantsOf(node: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  ts.forEachChild(node, (child) => void found.push(child, ...descendantsOf(child)));
  return found;
}
