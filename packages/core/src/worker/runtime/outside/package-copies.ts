// Node loads a package once, so a trial that changes what the package read then needs a copy of it.
import { createRequire } from 'node:module';
import { normalize } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { LOCALE, SECURE_RANDOM, WORKING_FOLDER, ZONE } from '../../../shared/outside-inputs.ts';
import { slash } from '../../../shared/paths.ts';
import { codeAt } from '../guards/files.ts';
import { realEnv } from './variables.ts';

/** No test file can set these for its imports, and one other value proves little about them. */
const OPEN_ENDED = new Set([WORKING_FOLDER, ZONE, LOCALE, SECURE_RANDOM, 'process.version', 'process.versions']);
/** Copies are never freed. */
const MAX_FILE_LENGTH = 200_000;

const { cache } = createRequire(import.meta.url);
const readsByFile = new Map<string, Set<string>>();
/** The files that are loaded anew in the present trial, each with a name for its copy. */
let copies = new Map<string, string>();

/** Notes that a package's file read `input` while it loaded. Says whether trials will copy it for that. */
export function noteForCopying(file: string, input: string): boolean {
  if (!OPEN_ENDED.has(input) || codeAt(file).length > MAX_FILE_LENGTH) return false;
  readsByFile.set(file, (readsByFile.get(file) ?? new Set<string>()).add(input));
  return true;
}

/** Has each file that read one of `inputs` load anew, until the returned function is called. */
export function copyPackagesFor(inputs: string[], variant: number): () => void {
  for (const [file, reads] of readsByFile) {
    const changed = inputs.filter((input) => reads.has(input));
    if (changed.length > 0) copies.set(file, [variant, ...changed].join());
  }
  const originals = [...copies.keys()].map(normalize).map((path) => [path, cache[path]] as const);
  for (const [path] of originals) delete cache[path];
  return () => {
    copies = new Map();
    for (const [path, original] of originals) if (original) cache[path] = original;
  };
}

export function isCopied(file = ''): boolean {
  return copies.has(file);
}

/** Vitest names a package's file by its path or by its URL. */
export function urlOfCopy(url: string): string {
  const file = slash(url.startsWith('file:') ? fileURLToPath(url) : url);
  const name = copies.get(file);
  return name ? `${pathToFileURL(file).href}?${encodeURIComponent(`${name},${realEnv.TZ}`)}` : url;
}
