import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { expectCallOf } from '../../../shared/syntax/assertions.ts';
import { accessedKey, hasModifier, isFunctionNode, parse, walk } from '../../../shared/syntax/nodes.ts';

/** Adds the `await` and `async` that a test plainly lacks. `asyncNames` are the functions that return a promise. */
export function withAwaits(path: string, code: string, asyncNames: ReadonlySet<string>): string {
  const file = parse(path, code);
  const isPromise = (node: ts.Node | undefined): node is ts.CallExpression =>
    node !== undefined &&
    ts.isCallExpression(node) &&
    asyncNames.has(accessedKey(node.expression) ?? node.expression.getText());
  const unawaited: ts.Node[] = [];
  const awaited: ts.Node[] = [];
  /** What the test itself treats as a promise. */
  const handled = new Set<string>();

  walk(file, (node) => {
    const assertion = expectCallOf(node);
    const settles = assertion?.modifiers.some((name) => name === 'resolves' || name === 'rejects');
    if (assertion && settles) handled.add(assertion.actual.getText());
    if (assertion && !settles && isPromise(assertion.actual)) unawaited.push(assertion.actual);
    if ((settles || isPromise(node)) && ts.isExpressionStatement(node.parent)) unawaited.push(node);
    if (ts.isAwaitExpression(node)) {
      awaited.push(node);
      walk(node, (inner) => void (ts.isIdentifier(inner) && handled.add(inner.text)));
    }
    if (ts.isPropertyAccessExpression(node) && /^(then|catch|finally)$/.test(node.name.text))
      handled.add(node.expression.getText());
  });
  walk(file, (node) => {
    if (ts.isVariableDeclaration(node) && isPromise(node.initializer) && !handled.has(node.name.getText()))
      unawaited.push(node.initializer);
  });

  // An await in a nested callback would not make the test wait.
  const body = firstFunctionIn(file);
  const isInBody = (node: ts.Node): boolean => ts.findAncestor(node, isFunctionNode) === body;
  const missing = unawaited.filter(isInBody);
  const edited = new MagicString(code);
  for (const node of missing) edited.appendLeft(node.getStart(), 'await ');
  if (body && !hasModifier(body, ts.SyntaxKind.AsyncKeyword) && (missing.length > 0 || awaited.some(isInBody)))
    edited.appendLeft(body.getStart(), 'async ');
  return edited.toString();
}

function firstFunctionIn(node: ts.Node): ts.Node | undefined {
  return isFunctionNode(node) ? node : ts.forEachChild(node, firstFunctionIn);
}
