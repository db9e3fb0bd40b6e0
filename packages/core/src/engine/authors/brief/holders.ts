// A holder is the piece of code that a brief shows or leaves out as a whole: a top-level statement, or a member.
import { ts } from 'ts-morph';
import { isFunctionNode, walk, wrapped } from '../../../shared/syntax/nodes.ts';

export function holderOf(node: ts.Node): ts.Node | undefined {
  return ts.findAncestor(node, isHolder);
}

export function holderAt(file: ts.SourceFile, { start, end }: { start: number; end: number }): ts.Node {
  let holder: ts.Node = file;
  for (
    let inner: ts.Node | undefined = file;
    inner;
    inner = holdersIn(holder).find((each) => each.pos <= start && end <= each.end)
  )
    holder = inner;
  return holder;
}

const inner = new WeakMap<ts.Node, ts.Node[]>();

/** The holders directly within a node. */
export function holdersIn(outer: ts.Node): ts.Node[] {
  if (!inner.has(outer)) {
    const found: ts.Node[] = [];
    ts.forEachChild(outer, (child) => walk(child, (node) => !(isHolder(node) && found.push(node))));
    inner.set(outer, found);
  }
  return inner.get(outer)!;
}

/** Visits what is a holder's own, and not that of the holders within it. */
export function walkOwn(holder: ts.Node, visit: (node: ts.Node) => boolean | void): void {
  const others = new Set(holdersIn(holder));
  walk(holder, (node) => !others.has(node) && visit(node));
}

function isHolder(node: ts.Node): boolean {
  return (
    (ts.isStatement(node) || ts.isClassElement(node) || ts.isObjectLiteralElement(node)) && isContainer(node.parent)
  );
}

function isContainer(node: ts.Node): boolean {
  if (ts.isSourceFile(node) || ts.isModuleBlock(node)) return true;
  const isGroup =
    ts.isClassLike(node) ||
    (ts.isBlock(node) && isWrapper(node.parent)) ||
    (ts.isObjectLiteralExpression(node) && node.properties.filter(isMethod).length > 1);
  return isGroup && !ts.findAncestor(node, (each) => isFunctionNode(each) && !isWrapper(each));
}

function isMethod(member: ts.ObjectLiteralElement): boolean {
  return isFunctionNode(ts.isPropertyAssignment(member) ? member.initializer : member);
}

/** A function that is called on the spot, or is passed to one that is, as around a whole module. */
function isWrapper(node: ts.Node): boolean {
  if (!ts.isFunctionExpression(node) && !ts.isArrowFunction(node)) return false;
  const { parent } = wrapped(node);
  const call = ts.isPropertyAccessExpression(parent) ? parent.parent : parent;
  return ts.isCallExpression(call) && /^\(*\s*(function\b|async\b|\(.*\)\s*=>)/.test(call.expression.getText());
}
