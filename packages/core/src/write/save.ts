import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { formatPatch, structuredPatch } from 'diff';
import { FileProblem } from '../generate/problem.ts';

/** Replaces a test file atomically, unless it no longer holds the text that `after` was made from. */
export function saveTestFile(path: string, name: string, before: string | undefined, after: string): void {
  // All of this is synchronous, so neither an event nor a signal handler can come between the check and the write.
  const bytes = existsSync(path) ? readFileSync(path) : undefined;
  if (bytes?.toString() !== before) {
    throw new FileProblem(
      'CONCURRENT_EDIT',
      `${name} changed while its tests were being made, so it was left as it is.`,
      'Run again.',
    );
  }
  if (bytes && !isUtf8(bytes))
    throw new FileProblem('TEST_FILE_UNUSABLE', `${name} is not UTF-8, so it was left as it is.`, 'Save it as UTF-8.');
  writeFileSync(path, after);
}

/** A unified diff that `git apply` takes. `name` is relative to the repository's root. */
export function patchOf(name: string, before: string | undefined, after: string): string {
  const patch = structuredPatch(before === undefined ? '/dev/null' : `a/${name}`, `b/${name}`, before ?? '', after);
  return formatPatch(patch, { includeIndex: false, includeUnderline: false, includeFileHeaders: true });
}
