import { readFileSync, statSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { messageOf, TestwrightError } from '../../shared/errors.ts';

/** A kind of file that Testwright writes to a path of the user's choosing. */
export interface OutputKind {
  /** What messages call it. */
  noun: string;
  /** The ways in which such a file begins. */
  starts: string[];
}

/** Refuses a path that holds anything but an empty file or earlier output of this kind. */
export function checkOutputPath(path: string, kind: OutputKind): void {
  const isFree = explainingFailure(path, kind, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return true;
    if (!stats.isFile()) return false;
    const text = readFileSync(path, 'utf8');
    return text === '' || kind.starts.some((start) => text.startsWith(start));
  });
  if (!isFree)
    throw new TestwrightError(
      'BAD_USAGE',
      `${path} exists and is not a ${kind.noun}, so it is left alone. Name another file.`,
    );
}

/** Checks the path anew, since something else may have taken it during the run. */
export function saveOutput(path: string, kind: OutputKind, text: string): void {
  checkOutputPath(path, kind);
  explainingFailure(path, kind, () => writeFileSync(path, text));
}

function explainingFailure<T>(path: string, { noun }: OutputKind, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new TestwrightError('BAD_USAGE', `No ${noun} can go to ${path}: ${messageOf(cause)}. Name another file.`, {
      cause,
    });
  }
}
