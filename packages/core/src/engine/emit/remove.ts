import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { BLOCK_MARK, isGeneratedComment, isGeneratedFile, markFor, STATEMENT_MARK } from '../../shared/marks.ts';
import { freeNamesIn } from '../../shared/syntax/names.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { digestOf } from './digest.ts';
import {
  endOf,
  flatten,
  holdsTests,
  isBareMock,
  isNamedImport,
  lineEndOf,
  markOf,
  partsOf,
  userCommentsIn,
  type FilePart,
} from './ownership.ts';
import { argumentsOf, calledName, lineEndingOf, topLevelNamesOf } from './test-file.ts';

/** The title of a todo that holds the place of removed tests beside the user's text, as an empty suite would fail. */
const PLACEHOLDER = 'needs a new test';

export interface Removal {
  isUnwanted(test: FilePart): boolean;
  /** A further condition for each generated test, hook, mock and block that would go. */
  mayRemove?(part: FilePart): boolean;
  /** The same for an import or a helper that is left unused. */
  mayRemoveName?(name: string): boolean;
}

export function isPlaceholder({ author, name, hasUserComment }: FilePart): boolean {
  return author === 'generated' && name === PLACEHOLDER && !hasUserComment;
}

/**
 * A file without the unwanted generated tests and what only they needed, or nothing if that is all it holds.
 * The user's text always stays. `edited` may hold changes to other statements.
 */
export function withoutTests(
  file: ts.SourceFile,
  { isUnwanted, mayRemove = () => true, mayRemoveName = () => true }: Removal,
  edited = new MagicString(file.text),
): string | undefined {
  const isFree = (part: FilePart): boolean => isDisposable(part) && mayRemove(part);
  const isEmptied = (part: FilePart): boolean =>
    part.children ? areEmptied(part.children) : part.name !== undefined && isFree(part) && isUnwanted(part);
  const areEmptied = (parts: FilePart[]): boolean => parts.some(isEmptied) && parts.filter(holdsTests).every(isEmptied);
  const goes = (part: FilePart): boolean =>
    isEmptied(part) &&
    (!part.children ||
      (isFree(part) &&
        hasNoUserOptions(part) &&
        part.children.every((each) => (holdsTests(each) ? goes : isFree)(each))));

  const top = partsOf(file);
  const isFileEmptied = isGeneratedFile(file.text) && areEmptied(top);
  if (isFileEmptied) {
    const used = freeNamesIn(file.fileName, file.text);
    const isSpent = (part: FilePart): boolean =>
      holdsTests(part) ? goes(part) : isNamedImport(part.statement) || isBareMock(part.statement) || isFree(part);
    const isLoose = ({ pos }: ts.CommentRange): boolean =>
      !top.some((part) => isFree(part) && pos >= part.statement.getStart() && pos < endOf(part.statement));
    const hasOnlyOurNames = [...topLevelNamesOf(file)].every((name) => used.has(name) && mayRemoveName(name));
    if (top.every(isSpent) && hasOnlyOurNames && !userCommentsIn(file).some(isLoose)) return undefined;
  }

  const gone = new Set<ts.Statement>();
  const sweep = (parts: FilePart[], needsTest: boolean): void => {
    const last = needsTest && parts.filter(holdsTests).every(goes) ? parts.findLast(goes) : undefined;
    for (const part of parts) {
      if (part !== last && goes(part)) gone.add(part.statement);
      else if (part.children) sweep(part.children, true);
      else if (part === last) holdPlace(edited, part);
    }
  };
  sweep(top, isFileEmptied);
  // Only the first of a run of statements leaves no blank line, so all must be known by now.
  for (const { statement } of flatten(top)) if (gone.has(statement)) removeStatement(edited, statement, gone);
  return withoutUnused(file, edited.toString(), mayRemoveName);
}

function isDisposable({ statement, titles, author, hasUserComment }: FilePart): boolean {
  // Our mocks have no mark, and stand only at the top level.
  return (author !== 'user' || (titles.length === 0 && isBareMock(statement))) && !hasUserComment;
}

function hasNoUserOptions({ statement }: FilePart): boolean {
  const options = argumentsOf(statement).slice(1, -1);
  return options.every((each) =>
    /^\{concurrent:false(,sequential:true)?,?\}$/.test(each.getText().replace(/[\s'"]/g, '')),
  );
}

function holdPlace(edited: MagicString, { statement, titles }: FilePart): void {
  const { text, fileName } = statement.getSourceFile();
  const quote = /['"]/.exec(statement.parent.parent.parent.getText())?.[0] ?? "'";
  const semicolon = text[endOf(statement) - 1] === ';' ? ';' : '';
  const code = `${calledName(statement)}.todo(${quote}${PLACEHOLDER}${quote})${semicolon}`;
  const mark = markFor(digestOf(parse(fileName, code).statements[0]!, titles));
  const [old, end] = [markOf(statement), lineEndOf(statement)];
  edited.update(statement.getStart(), endOf(statement), code);
  if (old) edited.update(old.pos, old.end, mark);
  else edited.appendLeft(end, ` ${mark}${/^[ \t]*\r?\n/.test(text.slice(end)) ? '' : lineEndingOf(text)}`);
}

/** Takes a statement out with our marks, and leaves people's comments. `gone` are the others that go too. */
export function removeStatement(edited: MagicString, statement: ts.Statement, gone: Set<ts.Statement>): void {
  const { statements } = statement.parent as ts.Block | ts.SourceFile;
  const { text } = statement.getSourceFile();
  const above = ts.getLeadingCommentRanges(text, statement.pos)?.at(-1);
  const comment = above ? text.slice(above.pos, above.end) : '';
  const isMarked =
    above && (comment.startsWith(BLOCK_MARK) || STATEMENT_MARK.test(comment)) && isGeneratedComment(comment);
  const start = isMarked ? above.pos : statement.getStart();
  const found = markOf(statement);
  const mark = found && found.pos > statement.getStart() ? found : undefined;
  const isOnlyMark = mark && isGeneratedComment(text.slice(endOf(statement), lineEndOf(statement)));
  const end = isOnlyMark ? lineEndOf(statement) : endOf(statement);
  if (mark && !isOnlyMark) {
    // Words that follow the mark still need its slashes.
    const isFollowed = /^\s*(?!\/\/)\S/.test(text.slice(mark.end, lineEndOf(statement)));
    edited.update(
      mark.pos,
      mark.end + (isFollowed ? 0 : /^[ \t]*/.exec(text.slice(mark.end))![0].length),
      isFollowed ? '//' : '',
    );
  }
  const before = text.slice(0, start).trimEnd().length;
  const gap = /^\s*/.exec(text.slice(end))![0];
  // The first of a file or a block leaves no blank line behind.
  const isLeading = statements.slice(0, statements.indexOf(statement)).every((each) => gone.has(each));
  const blank = isLeading ? (/^\r?\n(?=\r?\n)/.exec(gap)?.[0] ?? '') : '';
  // With more code on its line, the line break before it may be what ends a comment.
  const sharesLine = !gap.includes('\n') && end + gap.length < text.length;
  const opensFile = isLeading && text.slice(0, statements[0]!.getStart()).trim() === '';
  if (before === 0 || opensFile || sharesLine) edited.remove(start, end + gap.length);
  else edited.remove(before, end + blank.length);
}

function declaredNameOf(statement: ts.Statement): string | undefined {
  const declaration = ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement;
  return (declaration as ts.NamedDeclaration | undefined)?.name?.getText();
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
  const helpers = partsOf(file).filter((part) => isDisposable(part) && isUnused(declaredNameOf(part.statement) ?? ''));
  const gone = new Set(helpers.map(({ statement }) => statement));
  for (const statement of file.statements.filter(ts.isImportDeclaration)) {
    if (userCommentsIn(statement).length > 0) continue;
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
