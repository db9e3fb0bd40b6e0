import { ts } from 'ts-morph';
import {
  accessedKey,
  boundNames,
  functionName,
  isAssignment,
  isFunctionNode,
  lineOf,
  walk,
  wrapped,
  type FunctionNode,
} from '../../shared/syntax/nodes.ts';

/** A piece of a file that can change by itself: a named function, or a statement or field outside any. */
export interface Unit {
  node: ts.Node;
  /** With the names of what holds it, as in `Stack.push`. Only functions have one. */
  name?: string;
  /** The names through which other code uses it. */
  names: string[];
  firstLine: number;
  lastLine: number;
}

export type FunctionUnit = Unit & { node: FunctionNode; name: string };

export function isFunctionUnit(unit: Unit): unit is FunctionUnit {
  return unit.name !== undefined;
}

/** Outer units come before those within them. Types are left out, since they do not run. */
export function unitsOf(file: ts.SourceFile): Unit[] {
  const units: Unit[] = [];
  function visit(node: ts.Node, owners: string[], isInFunction: boolean): void {
    if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return;
    const add = (names: string[], name?: string): void =>
      void units.push({
        node,
        name,
        names,
        firstLine: lineOf(file, node.getStart()),
        lastLine: lineOf(file, node.end),
      });
    const own = isFunctionNode(node) ? (functionName(node) ?? defaultName(node)) : undefined;
    if (own !== undefined) add([...owners, own, ...aliasOf(node)], [...owners, own].join('.'));
    else if (!isInFunction && (ts.isStatement(node) || ts.isPropertyDeclaration(node)))
      add([...owners, ...declaredNames(node), ...aliasOf(node)]);
    const holder = own ?? holderName(node);
    ts.forEachChild(node, (child) =>
      visit(child, holder === undefined ? owners : [...owners, holder], isInFunction || own !== undefined),
    );
  }
  ts.forEachChild(file, (node) => visit(node, [], false));
  return units;
}

/** Its syntax tree as text, which is the same whatever the layout, the quotes and the comments. */
export function codeOf({ node }: Pick<Unit, 'node'>): string {
  const { text, operator, token } = node as { text?: string; operator?: number; token?: number };
  const parts: unknown[] = [node.kind, node.flags & ts.NodeFlags.BlockScoped, operator ?? token, JSON.stringify(text)];
  ts.forEachChild(node, (child) => void parts.push(codeOf({ node: child })));
  return `(${parts.join()})`;
}

export function mentions({ node }: Unit, names: ReadonlySet<string>): boolean {
  let isFound = false;
  walk(node, (inner) => {
    isFound ||= ts.isMemberName(inner) && names.has(inner.text);
    return !isFound && (!ts.isTypeNode(inner) || ts.isExpressionWithTypeArguments(inner));
  });
  return isFound;
}

function defaultName(node: FunctionNode): string | undefined {
  return ts.isFunctionDeclaration(node) || ts.isExportAssignment(wrapped(node).parent) ? 'default' : undefined;
}

function aliasOf(node: ts.Node): string[] {
  const isDefault =
    ts.isExportAssignment(node) || (ts.getCombinedModifierFlags(node as ts.Declaration) & ts.ModifierFlags.Default) > 0;
  return isDefault ? ['default'] : [];
}

function holderName(node: ts.Node): string | undefined {
  if (ts.isClassLike(node) && node.name) return node.name.text;
  const holder = ts.isObjectLiteralExpression(node) || ts.isClassLike(node) ? wrapped(node).parent : undefined;
  return holder && ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name) ? holder.name.text : undefined;
}

function declaredNames(node: ts.Node): string[] {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(({ name }) => boundNames(name));
  if (ts.isExpressionStatement(node) && isAssignment(node.expression)) {
    const { left } = node.expression;
    return [accessedKey(left) === 'exports' ? 'default' : (accessedKey(left) ?? left.getText())];
  }
  const names: string[] = [];
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node))
    walk(node, (inner) => void (ts.isIdentifier(inner) && names.push(inner.text)));
  const { name } = node as ts.NamedDeclaration;
  return name && ts.isMemberName(name) ? [name.text] : names;
}
