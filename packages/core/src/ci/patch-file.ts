import { readFileSync, statSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { messageOf, TestwrightError } from '../errors.ts';
import type { GenerateReport } from '../report.ts';

/** Call before the run: `--patch src/cart.ts` is an easy slip, and would replace a source file. */
export function checkPatchPath(path: string): void {
  const isFree = explainingFailure(path, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return !stats || (stats.isFile() && /^($|--- |diff --git )/.test(readFileSync(path, 'utf8')));
  });
  if (!isFree)
    throw new TestwrightError(
      'BAD_USAGE',
      `${path} exists and is not a patch, so it was left as it is. Name another file for the patch, such as tests.patch.`,
    );
}

/** Saves all that a dry run would write as one patch, which is empty when no test is missing. */
export function savePatch(path: string, { files }: GenerateReport): void {
  explainingFailure(path, () => writeFileSync(path, files.map(({ patch = '' }) => patch).join('')));
}

function explainingFailure<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new TestwrightError('BAD_USAGE', `The patch cannot go to ${path}: ${messageOf(cause)}. Name another file.`, {
      cause,
    });
  }
}
