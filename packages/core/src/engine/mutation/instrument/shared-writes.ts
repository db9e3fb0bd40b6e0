import { ts } from 'ts-morph';
import { componentOf, regionOf } from '../../../shared/syntax/components.ts';
import {
  accessedKey,
  boundNames,
  contains,
  isAccess,
  isAssignment,
  isFunctionNode,
  isUpdate,
  rootOf,
  unwrap,
  walk,
  type FunctionNode,
} from '../../../shared/syntax/nodes.ts';
import { isCompiledCall } from './verbatim.ts';

const MUTATING_METHODS = /^(set|add|delete|clear|push|pop|shift|unshift|splice|sort|reverse|fill)$/;

/** Whose state a write changes: that of `this`, of whatever a local variable holds, of another module, or of an enclosing scope. */
export type WriteOwner = 'this' | { holder: string } | 'import' | ts.SourceFile | FunctionNode;

/** Finds the writes that can outlive a call, so that a module is reloaded only when its state may have changed. */
export class SharedWrites {
  readonly #declared = new Map<ts.Node, Set<string>>();

  ownerOf(node: ts.Node): WriteOwner | undefined {
    const target = writtenBy(node);
    const writer = target && ts.findAncestor(node, isFunctionNode);
    if (!writer || isCompiledCall(node)) return undefined;
    const root = rootOf(target);
    if (root.kind === ts.SyntaxKind.ThisKeyword) return ts.isConstructorDeclaration(writer) ? undefined : 'this';
    if (!ts.isIdentifier(root)) return undefined;
    const scope = ts.findAncestor(
      node,
      (outer): outer is ts.SourceFile | FunctionNode =>
        (ts.isSourceFile(outer) || isFunctionNode(outer)) && this.#namesIn(outer).has(root.text),
    );
    if (isOfInstance(root, scope)) return undefined;
    if (scope !== writer) return scope ?? 'import';
    return ts.isPropertyAccessExpression(target) && target.expression === root ? { holder: root.text } : undefined;
  }

  #namesIn(scope: ts.SourceFile | FunctionNode): Set<string> {
    let names = this.#declared.get(scope);
    if (names) return names;
    const found: string[] = [];
    walk(scope, (node) => {
      if (ts.isVariableDeclaration(node) || ts.isParameter(node)) found.push(...boundNames(node.name));
      if ((ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) && node.name && node !== scope) {
        found.push(node.name.text);
      }
      return node === scope || !ts.isFunctionLike(node);
    });
    this.#declared.set(scope, (names = new Set(found)));
    return names;
  }
}

/** Each instance of a component has its own variables, but for those of the script that runs once. */
function isOfInstance(name: ts.Identifier, scope: ts.Node | undefined): boolean {
  const file = name.getSourceFile();
  if (!componentOf(file) || regionOf(name)?.kind === 'module') return false;
  if (scope !== undefined && scope !== file) return true;
  const declares = (node: ts.Statement): boolean =>
    ts.isVariableStatement(node)
      ? regionOf(node)?.kind === 'module' &&
        node.declarationList.declarations.some((each) => boundNames(each.name).includes(name.text))
      : ts.isImportDeclaration(node) && contains(node, (each) => ts.isIdentifier(each) && each.text === name.text);
  return !file.statements.some(declares);
}

function writtenBy(node: ts.Node): ts.Expression | undefined {
  if (isAssignment(node)) return isValue(node) ? node.left : undefined;
  if (isUpdate(node)) return node.operand;
  if (ts.isDeleteExpression(node)) return node.expression;
  if (!ts.isCallExpression(node)) return undefined;
  const callee = unwrap(node.expression);
  if (!isAccess(callee)) return undefined;
  if (callee.getText() === 'Object.assign') return node.arguments[0];
  return MUTATING_METHODS.test(accessedKey(callee) ?? '') ? callee.expression : undefined;
}

/** In `[a = 1] = list` the inner `=` only gives a default. */
function isValue(node: ts.BinaryExpression): boolean {
  return !ts.isArrayLiteralExpression(node.parent) && !ts.isPropertyAssignment(node.parent);
}
