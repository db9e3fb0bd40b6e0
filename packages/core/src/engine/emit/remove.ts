import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { BLOCK_MARK } from '../../shared/marks.ts';
import { freeNamesIn } from '../../shared/syntax/names.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { HELPER_NAMES } from './helpers.ts';

/** What the skeleton declares for generated tests. */
const HELPER = new RegExp(`^(${HELPER_NAMES.join('|')})$|Mock\\d*$`);

/** Takes a statement out with our mark above it, and leaves people's comments. `gone` are the others that go too. */
export function removeStatement(edited: MagicString, statement: ts.Statement, gone: Set<ts.Statement>): void {
  const { statements } = statement.parent as ts.Block | ts.SourceFile;
  const { text } = statement.getSourceFile();
  const above = ts.getLeadingCommentRanges(text, statement.pos)?.at(-1);
  const start = above && text.startsWith(BLOCK_MARK, above.pos) ? above.pos : statement.getStart();
  const before = text.slice(0, start).trimEnd().length;
  const gap = /^\s*/.exec(text.slice(statement.end))![0];
  // The first of a file or a block leaves no blank line behind.
  const isLeading = statements.slice(0, statements.indexOf(statement)).every((each) => gone.has(each));
  const blank = isLeading ? (/^\r?\n(?=\r?\n)/.exec(gap)?.[0] ?? '') : '';
  // With more code on its line, the line break before it may be what ends a comment.
  const sharesLine = !gap.includes('\n') && statement.end + gap.length < text.length;
  const opensFile = isLeading && text.slice(0, statements[0]!.getStart()).trim() === '';
  if (before === 0 || opensFile || sharesLine) edited.remove(start, statement.end + gap.length);
  else edited.remove(before, statement.end + blank.length);
}

/** The name that a statement declares, if it is one of the skeleton's helpers. */
export function helperNameOf(statement: ts.Statement): string | undefined {
  const declaration = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement;
  const name = (declaration as ts.NamedDeclaration | undefined)?.name?.getText();
  return name && HELPER.test(name) ? name : undefined;
}

/** Drops the imports and helpers that `original` used and `text` does not. */
export function withoutUnused(
  original: ts.SourceFile,
  text: string,
  mayGo: (name: string) => boolean = () => true,
): string {
  const file = parse(original.fileName, text);
  const [usedBefore, used] = [freeNamesIn(file.fileName, original.text), freeNamesIn(file.fileName, text)];
  const isUnused = (name: string): boolean => usedBefore.has(name) && !used.has(name) && mayGo(name);
  const edited = new MagicString(text);
  const gone = new Set(file.statements.filter((each) => isUnused(helperNameOf(each) ?? '')));
  for (const statement of file.statements.filter(ts.isImportDeclaration)) {
    const { name, namedBindings } = statement.importClause ?? {};
    const list = namedBindings && ts.isNamedImports(namedBindings) ? namedBindings : undefined;
    const whole = [name, namedBindings && ts.isNamespaceImport(namedBindings) ? namedBindings.name : undefined];
    const names = [...whole, ...(list?.elements.map((element) => element.name) ?? [])].flatMap((id) => id?.text ?? []);
    if (!names.some(isUnused)) continue;
    if (names.every(isUnused)) {
      gone.add(statement);
      continue;
    }
    // Only the default import stays.
    if (name && names.slice(1).every(isUnused)) {
      edited.remove(name.end, namedBindings!.end);
      continue;
    }
    if (name && namedBindings && isUnused(name.text)) edited.remove(name.getStart(), namedBindings.getStart());
    const lastKept = list?.elements.findLast((element) => !isUnused(element.name.text));
    list?.elements.forEach((element, index, elements) => {
      if (!isUnused(element.name.text)) return;
      if (lastKept && element.pos < lastKept.pos) edited.remove(element.getStart(), elements[index + 1]!.getStart());
      else edited.remove(elements[index - 1]?.end ?? element.pos, element.end);
    });
  }
  for (const statement of gone) removeStatement(edited, statement, gone);
  return edited.hasChanged() ? withoutUnused(original, edited.toString(), mayGo) : text;
}
