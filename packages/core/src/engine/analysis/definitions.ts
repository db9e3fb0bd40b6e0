// What an expression stands for, as far as declarations tell.
import { ts } from 'ts-morph';
import { isAccess, isAssignment, unwrap } from '../../shared/syntax/nodes.ts';
import { resolveAlias } from './exports.ts';

const MAX_HOPS = 8;

/** The expression that a declaration gives its name. */
export function valueOf(checker: ts.TypeChecker, declaration: ts.Node): ts.Expression | undefined {
  if (ts.isShorthandPropertyAssignment(declaration)) {
    const symbol = checker.getShorthandAssignmentValueSymbol(declaration);
    const inner = symbol && resolveAlias(checker, symbol).valueDeclaration;
    return inner && inner !== declaration ? valueOf(checker, inner) : undefined;
  }
  if (ts.isExportAssignment(declaration)) return declaration.expression;
  if (isAssignment(declaration)) return declaration.right;
  if (isAccess(declaration) && isAssignment(declaration.parent)) return declaration.parent.right;
  const isHolder =
    ts.isVariableDeclaration(declaration) ||
    ts.isPropertyAssignment(declaration) ||
    ts.isPropertyDeclaration(declaration);
  return isHolder ? declaration.initializer : undefined;
}

/** The declaration of what a `require()` gives, if its module assigns that as a whole. */
export function requiredBy(checker: ts.TypeChecker, node: ts.Node): ts.Declaration | undefined {
  const [specifier] = ts.isCallExpression(node) && node.expression.getText() === 'require' ? node.arguments : [];
  const whole = specifier && checker.getSymbolAtLocation(specifier)?.exports?.get(ts.InternalSymbolName.ExportEquals);
  return whole && resolveAlias(checker, whole).valueDeclaration;
}

/** An expression with its names followed, through the project's files, to a literal, a call or a function. */
export function definitionOf(checker: ts.TypeChecker, given: ts.Expression, hops = 0): ts.Node {
  const node = unwrap(given);
  const symbol = (ts.isIdentifier(node) || isAccess(node)) && hops < MAX_HOPS && checker.getSymbolAtLocation(node);
  const declaration = symbol ? resolveAlias(checker, symbol).valueDeclaration : requiredBy(checker, node);
  if (!declaration || declaration.getSourceFile().isDeclarationFile) return node;
  if (ts.isShorthandPropertyAssignment(declaration)) {
    const inner = checker.getShorthandAssignmentValueSymbol(declaration);
    const named = inner && resolveAlias(checker, inner).valueDeclaration;
    if (named && ts.isFunctionDeclaration(named)) return named;
  }
  const value = valueOf(checker, declaration);
  return value ? definitionOf(checker, value, hops + 1) : ts.isFunctionLike(declaration) ? declaration : node;
}
