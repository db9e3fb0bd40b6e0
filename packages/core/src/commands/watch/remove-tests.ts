import MagicString from 'magic-string';
import type { ts } from 'ts-morph';
import { removeStatement, withoutUnused } from '../../engine/emit/remove.ts';
import { flatten, keyOfName, partsOf, type FilePart } from './parts.ts';

/** A test file without the unwanted tests, and without what only they needed. Only text in `own` is ever removed. */
export function withoutTests(file: ts.SourceFile, own: Set<string>, isUnwanted: (test: FilePart) => boolean): string {
  const isHook = ({ key, name, children }: FilePart): boolean => own.has(key) && name === undefined && !children;
  const goes = (part: FilePart): boolean =>
    own.has(part.key) &&
    (part.children
      ? part.children.some(goes) && part.children.every((child) => goes(child) || isHook(child))
      : part.name !== undefined && isUnwanted(part));
  const gone = new Set(
    flatten(partsOf(file))
      .filter(goes)
      .map(({ statement }) => statement),
  );
  const edited = new MagicString(file.text);
  for (const statement of gone) removeStatement(edited, statement, gone);
  return withoutUnused(file, edited.toString(), (name) => own.has(keyOfName(name)));
}
