import { ts } from 'ts-morph';
import { isFunctionNode, unwrap, walk, type FunctionNode } from '../../shared/syntax/nodes.ts';

/** The expressions that a function itself returns. */
export function returnedBy(fn: FunctionNode): ts.Expression[] {
  if (!ts.isBlock(fn.body)) return [unwrap(fn.body)];
  const found: ts.Expression[] = [];
  walk(fn.body, (node) => {
    if (ts.isReturnStatement(node) && node.expression) found.push(unwrap(node.expression));
    return !isFunctionNode(node);
  });
  return found;
}
