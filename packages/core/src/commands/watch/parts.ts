import { ts } from 'ts-morph';
import { digestOf } from '../../engine/emit/digest.ts';
import { commentTextsIn, endOf, flatten, partsOf, type FilePart } from '../../engine/emit/ownership.ts';
import { isPlaceholder, withoutTests } from '../../engine/emit/remove.ts';
import { topLevelNamesOf } from '../../engine/emit/test-file.ts';
import { hashOf } from '../../shared/files.ts';
import { isGeneratedComment } from '../../shared/marks.ts';

/** Changes with any edit to a part or to the comments at it, but not with its layout. A block's leaves out what is inside. */
export function keyOf(part: FilePart): string {
  const { statement, titles, name, children } = part;
  const { text } = statement.getSourceFile();
  const around = [ts.getLeadingCommentRanges(text, statement.pos), ts.getTrailingCommentRanges(text, endOf(statement))]
    .flatMap((ranges) => ranges ?? [])
    .map(({ pos, end }) => text.slice(pos, end).trim())
    .filter((comment) => !isGeneratedComment(comment));
  const own = children ? children[0]?.titles : [name, digestOf(statement, commentTextsIn(statement))];
  return hashOf(JSON.stringify([titles, own, around]));
}

export function testsOf(file: ts.SourceFile): FilePart[] {
  return flatten(partsOf(file)).filter((part) => part.name !== undefined && !isPlaceholder(part));
}

/** A key for each part of a file, and for each name that it imports or declares. */
export function keysOf(file: ts.SourceFile): Set<string> {
  return new Set([...flatten(partsOf(file)).map(keyOf), ...[...topLevelNamesOf(file)].map(keyOfName)]);
}

/** A test file without the unwanted drafts, or nothing if it holds no more. Only what is in `own` is ever removed. */
export function withoutDrafts(
  file: ts.SourceFile,
  own: Set<string>,
  isUnwanted: (test: FilePart) => boolean,
): string | undefined {
  return withoutTests(file, {
    isUnwanted,
    mayRemove: (part) => own.has(keyOf(part)),
    mayRemoveName: (name) => own.has(keyOfName(name)),
  });
}

function keyOfName(name: string): string {
  return `name ${name}`;
}
