import { ts } from 'ts-morph';
import { boundNames, contains, isAssignment, isFunctionNode, unwrap, walk } from '../../shared/syntax/nodes.ts';
import { SharedWrites } from './instrument/shared-writes.ts';

const LASTING_CALLS = /\b(vi|vitest|jest)\s*\.|\b(beforeAll|aroundAll)\s*\(|\b(it|test)\.extend\b/;

/** It uses mocks, fake timers, fixtures or one-off set-up, any of which can outlive a test. */
export function hasLastingCalls(text: string): boolean {
  return LASTING_CALLS.test(text);
}

/** Whether one test of this file might leave something behind for the next. It errs towards yes. */
export function mayShareState(file: ts.SourceFile): boolean {
  if (hasLastingCalls(file.text)) return true;
  const shared = new Set<string>();
  const renewed = new Set<string>();
  const functions: ts.Node[] = [];
  walk(file, (node) => {
    if (isFunctionNode(node) && !isArgumentOf(node, /^(describe|suite)\b/)) {
      functions.push(node);
      if (isArgumentOf(node, /^beforeEach$/))
        walk(node, (inner) => void (isAssignment(inner) && renewed.add(inner.left.getText())));
      return false;
    }
    if (ts.isVariableDeclaration(node) && !isConstant(node)) for (const name of boundNames(node.name)) shared.add(name);
    return true;
  });
  const writes = new SharedWrites();
  const isShared = (node: ts.Node): boolean =>
    (ts.isIdentifier(node) && shared.has(node.text) && !renewed.has(node.text)) || writes.ownerOf(node) === 'import';
  return functions.some((node) => contains(node, isShared));
}

function isArgumentOf({ parent }: ts.Node, callee: RegExp): boolean {
  return ts.isCallExpression(parent) && callee.test(parent.expression.getText());
}

function isConstant({ parent, initializer }: ts.VariableDeclaration): boolean {
  if (!(parent.flags & ts.NodeFlags.Const)) return false;
  // The variable of a `for` loop that makes one test per case.
  if (!initializer) return true;
  const value = unwrap(initializer);
  return isFunctionNode(value) || ts.isStringLiteralLike(value) || ts.isNumericLiteral(value);
}
