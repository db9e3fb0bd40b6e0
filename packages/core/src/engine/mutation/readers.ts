import { ts } from 'ts-morph';
import type { ModulePlan } from '../../shared/mutation-plan.ts';
import { contains, hasModifier, isFunctionNode, walk } from '../../shared/syntax/nodes.ts';

/** By mutant: the only functions through which it can show. */
export type Readers = Record<number, number[]>;

/**
 * Finds the mutants in a module's private tables and patterns. They act at import, yet only a test that enters a function
 * which reads the constant can notice, so the many test files that merely load the module need not run.
 */
export function readersOf(file: ts.SourceFile, { mutants, functions }: ModulePlan): Readers {
  const tables = new Map<string, { declaration: ts.VariableDeclaration; readers: Set<number> }>();
  for (const statement of file.statements.filter(ts.isVariableStatement)) {
    if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) continue;
    for (const declaration of statement.declarationList.declarations) {
      const { name, initializer } = declaration;
      if (ts.isIdentifier(name) && initializer && !contains(initializer, mayActOrThrow))
        tables.set(name.text, { declaration, readers: new Set() });
    }
  }
  if (tables.size === 0) return {};

  const ids = new Map(functions.map(({ id, start, end }) => [`${start} ${end}`, id]));
  walk(file, (node) => {
    const table = ts.isIdentifier(node) ? tables.get(node.text) : undefined;
    if (!table || table.declaration.name === node) return;
    const owner = ts.findAncestor(node, (outer) => isFunctionNode(outer) || ts.isClassLike(outer));
    // A computed name or a decorator is evaluated without entering the method that it belongs to.
    const isInBody = owner && isFunctionNode(owner) && node.pos >= owner.body.pos;
    table.readers.add((isInBody ? ids.get(`${owner.getStart()} ${owner.end}`) : undefined) ?? -1);
  });
  const result: Readers = {};
  for (const { declaration, readers } of tables.values()) {
    if (readers.has(-1)) continue;
    for (const { id, start, end } of mutants)
      if (start >= declaration.pos && end <= declaration.end) result[id] = [...readers];
  }
  return result;
}

function mayActOrThrow(node: ts.Node): boolean {
  if (!ts.isNewExpression(node))
    return (
      ts.isCallLikeExpression(node) ||
      ts.isBinaryExpression(node) ||
      ts.isConditionalExpression(node) ||
      ts.isOptionalChain(node) ||
      ts.isElementAccessExpression(node) ||
      ts.isClassLike(node) ||
      isFunctionNode(node)
    );
  const [entries] = node.arguments ?? [];
  const isFilled = entries !== undefined && ts.isArrayLiteralExpression(entries) && entries.elements.length > 0;
  return !(isFilled && /^(Set|Map)$/.test(node.expression.getText()));
}
