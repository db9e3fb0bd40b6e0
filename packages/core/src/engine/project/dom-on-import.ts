import { ts } from 'ts-morph';
import { isFunctionNode, parse, walk } from '../../shared/syntax/nodes.ts';

const USE = /\b(document|window|localStorage|sessionStorage)\./;

/** Whether a module cannot even be loaded without a DOM. One that asks whether there is one can. */
export function usesDomOnImport(path: string, text: string): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(path) || !USE.test(text) || /\btypeof (document|window|\w+Storage)\b/.test(text))
    return false;
  let isUsed = false;
  walk(parse(path, text), (node) => {
    if (ts.isPropertyAccessExpression(node) && ts.isIdentifier(node.expression)) {
      const { text: name } = node.expression;
      isUsed ||= USE.test(`${name}.`) && !new RegExp(`\\b(const|let|var|import) ${name}\\b`).test(text);
    }
    return !isFunctionNode(node) && !ts.isClassLike(node) && !ts.isTryStatement(node);
  });
  return isUsed;
}
