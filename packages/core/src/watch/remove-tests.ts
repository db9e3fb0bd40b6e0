import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { freeNamesIn } from '../skeleton/skeleton.ts';
import { parse } from '../syntax/nodes.ts';
import { keyOfName, partsOf, type Part } from './parts.ts';

/** A test file without the unwanted tests, and without what only they needed. Only text in `own` is ever removed. */
export function withoutTests(file: ts.SourceFile, own: Set<string>, isUnwanted: (test: Part) => boolean): string {
  const edited = new MagicString(file.text);
  const isSupport = ({ key, name, children }: Part): boolean => own.has(key) && name === undefined && !children;
  const goes = (part: Part): boolean =>
    own.has(part.key) &&
    (part.children
      ? part.children.some(goes) && part.children.every((child) => goes(child) || isSupport(child))
      : part.name !== undefined && isUnwanted(part));
  const prune = (parts: Part[], isNested: boolean): void => {
    const gone = parts.filter(goes);
    const firstKept = parts.find((part) => !gone.includes(part));
    for (const part of parts) {
      if (gone.includes(part)) edited.remove(part.statement.pos, part.statement.end);
      else if (part.children) prune(part.children, true);
    }
    // A statement that moves to the head of its block sheds the blank line above it.
    if (isNested && firstKept && firstKept !== parts[0]) {
      const blank = /^\r?\n(?=\r?\n)/.exec(firstKept.statement.getFullText())?.[0];
      if (blank) edited.remove(firstKept.statement.pos, firstKept.statement.pos + blank.length);
    }
  };
  prune(partsOf(file), false);
  return edited.hasChanged() ? withoutUnused(parse(file.fileName, edited.toString()), own) : file.text;
}

function withoutUnused(file: ts.SourceFile, own: Set<string>): string {
  const edited = new MagicString(file.text);
  const used = freeNamesIn(file.fileName, file.text);
  const isSpare = (name: ts.Identifier | undefined): boolean =>
    name !== undefined && own.has(keyOfName(name.text)) && !used.has(name.text);
  for (const { statement, key } of partsOf(file)) {
    if (ts.isFunctionDeclaration(statement) && own.has(key) && isSpare(statement.name))
      edited.remove(statement.pos, statement.end);
    if (ts.isImportDeclaration(statement)) trimImport(statement, isSpare, edited);
  }
  return edited.toString();
}

function trimImport(
  statement: ts.ImportDeclaration,
  isSpare: (name: ts.Identifier | undefined) => boolean,
  edited: MagicString,
): void {
  if (!statement.importClause || /\/[/*]/.test(statement.importClause.getText())) return;
  const { name, namedBindings } = statement.importClause;
  const bindings = namedBindings && (ts.isNamespaceImport(namedBindings) ? [namedBindings] : namedBindings.elements);
  const kept = (bindings ?? []).filter((binding) => !isSpare(binding.name));
  const keepsDefault = name !== undefined && !isSpare(name);
  if (kept.length === 0 && !keepsDefault) {
    if (!name && !bindings?.length) return;
    const lineBreak = /^\r?\n/.exec(edited.original.slice(statement.end))?.[0] ?? '';
    return void edited.remove(statement.getStart(), statement.end + lineBreak.length);
  }
  if (!namedBindings || !bindings?.length) return;
  if (kept.length === 0) return void edited.remove(name!.end, namedBindings.end);
  if (name && !keepsDefault) edited.remove(name.getStart(), namedBindings.getStart());
  const lastKept = bindings.indexOf(kept.at(-1) as never);
  for (const [index, binding] of bindings.entries()) {
    if (kept.includes(binding)) continue;
    if (index < lastKept) edited.remove(binding.getStart(), bindings[index + 1]!.getStart());
    else edited.remove(bindings[index - 1]!.end, binding.end);
  }
}
