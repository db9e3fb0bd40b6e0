import { readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';

const SPECIFIER = /\b(?:from|import)\s*\(?\s*['"]([^'"\n]+)['"]/g;
const IS_VITEST = /^(vitest($|\/)|@vitest\/(expect|runner|snapshot|spy)$)/;

const known = new Map<string, boolean>();

/** Whether a package's ES module imports Vitest, itself or through other files of that package. */
export function importsVitest(path: string): boolean {
  if (known.has(path)) return known.get(path)!;
  const files = new Set([path]);
  for (const file of files) {
    if (known.get(file) === false || !statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    for (const [, specifier] of readFileSync(file, 'utf8').matchAll(SPECIFIER)) {
      if (IS_VITEST.test(specifier!)) return known.set(path, true).get(path)!;
      if (/^\..*\.m?js$/.test(specifier!)) files.add(posix.join(posix.dirname(file), specifier!));
    }
  }
  for (const file of files) known.set(file, false);
  return false;
}
