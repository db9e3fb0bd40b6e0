import type { ts } from 'ts-morph';
import { importedNames } from './effects.ts';
import { exportsOf } from './exports.ts';

const MAX_USERS = 4;

/** The nearest files that use a file's exports, then those that use theirs. They are found by name, so barrels are seen through. */
export function usersOf(checker: ts.TypeChecker, file: ts.SourceFile, others: ts.SourceFile[]): ts.SourceFile[] {
  const found = new Set([file]);
  for (const used of found) {
    const names = exportsOf(checker, used).map(({ of }) => of.local);
    for (const other of others) {
      if (found.size > MAX_USERS) return [...found].slice(1);
      // A `require` loads a plain copy of the file, in which no mutant would show.
      const isImported = (name: string): boolean =>
        other.text.includes(name) && importedNames(other).get(name)?.isRequired === false;
      if (names.some(isImported)) found.add(other);
    }
  }
  return [...found].slice(1);
}
