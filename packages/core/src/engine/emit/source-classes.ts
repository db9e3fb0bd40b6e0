import { posix } from 'node:path';
import { ts } from 'ts-morph';
import type { Import } from '../../shared/program.ts';
import { importedNames } from '../../shared/syntax/names.ts';
import { hasModifier, parse } from '../../shared/syntax/nodes.ts';

/** What a source file imports, and the classes that it exports, as a test would import them. */
export function sourceClassesOf(source: string, text: string): Map<string, Import> {
  const file = parse(source, text);
  const found: Map<string, Import> = new Map();
  for (const [local, { name, specifier, isRequired }] of importedNames(file)) {
    const from = specifier.startsWith('.') ? posix.join(posix.dirname(source), specifier) : specifier;
    // In a worker, a test and a CommonJS source each get a copy of what they require.
    if (name !== '*' && !isRequired) found.set(local, { from, name, local });
  }
  for (const each of file.statements.filter(ts.isClassDeclaration)) {
    if (!each.name || !hasModifier(each, ts.SyntaxKind.ExportKeyword)) continue;
    const local = each.name.text;
    const name = hasModifier(each, ts.SyntaxKind.DefaultKeyword) ? 'default' : local;
    found.set(local, { from: source, name, local });
  }
  return found;
}
