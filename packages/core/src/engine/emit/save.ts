import { isUtf8 } from 'node:buffer';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { formatPatch, structuredPatch } from 'diff';
import { messageOf } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';

/** Replaces a test file atomically, or with no `after` deletes it, unless it no longer holds `before`. */
export function saveTestFile(path: string, name: string, before: string | undefined, after: string | undefined): void {
  // All of this is synchronous, so neither an event nor a signal handler can come between the check and the write.
  const bytes = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
  if (bytes?.toString() !== before) {
    throw new FileProblem(
      'CONCURRENT_EDIT',
      `${name} changed while its tests were being made, so it was left as it is.`,
      'Run again.',
    );
  }
  if (bytes && !isUtf8(bytes))
    throw new FileProblem('TEST_FILE_UNUSABLE', `${name} is not UTF-8, so it was left as it is.`, 'Save it as UTF-8.');
  try {
    if (after === undefined) rmSync(path);
    else writeFileSync(path, after);
  } catch (error) {
    throw new FileProblem(
      'TEST_FILE_UNUSABLE',
      `${name} could not be written: ${messageOf(error)}`,
      'Make its folder writable, or choose another with the "testPath" setting.',
    );
  }
}

/** A unified diff that `git apply` takes. `name` is relative to the repository's root. */
export function patchOf(name: string, before: string | undefined, after: string | undefined): string {
  const [from, to] = [
    before === undefined ? '/dev/null' : `a/${name}`,
    after === undefined ? '/dev/null' : `b/${name}`,
  ];
  const patch = structuredPatch(from, to, before ?? '', after ?? '');
  return formatPatch(patch, { includeIndex: false, includeUnderline: false, includeFileHeaders: true });
}
