import { posix } from 'node:path';
import { ts } from 'ts-morph';
import type { Import } from '../../shared/program.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { hasModifier, parse } from '../../shared/syntax/nodes.ts';

/** What a source file imports, and the classes that it exports, as a test would import them. */
export function sourceClassesOf(source: string, text: string): Map<string, { of: Import; isRequired: boolean }> {
  const file = parse(source, text);
  const found: ReturnType<typeof sourceClassesOf> = new Map();
  for (const [local, { name, specifier, isRequired }] of importedNames(file)) {
    const from = specifier.startsWith('.') ? posix.join(posix.dirname(source), specifier) : specifier;
    if (name !== '*') found.set(local, { of: { from, name, local }, isRequired });
  }
  for (const each of file.statements.filter(ts.isClassDeclaration)) {
    if (!each.name || !hasModifier(each, ts.SyntaxKind.ExportKeyword)) continue;
    const local = each.name.text;
    const name = hasModifier(each, ts.SyntaxKind.DefaultKeyword) ? 'default' : local;
    found.set(local, { of: { from: source, name, local }, isRequired: false });
  }
  return found;
}
