import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname, resolve, sep } from 'node:path';

/**
 * Makes this process see files that are not on disk. An unproven test must not appear in the project, yet rules that use
 * types accept only a file that the compiler finds by listing folders. The map takes texts by absolute path.
 */
export function overlayFiles(): Pick<Map<string, string>, 'set'> {
  const texts = new Map<string, string>();
  const { existsSync, readdirSync, readFileSync, realpathSync, statSync } = fs;
  const pathOf = (path: unknown): string => (typeof path === 'string' ? resolve(path) : '');
  const namesIn = (folder: string): string[] =>
    [...texts.keys()].flatMap((file) =>
      folder && file.startsWith(folder + sep) ? file.slice(folder.length + 1).split(sep, 1) : [],
    );
  const isAdded = (path: unknown): boolean =>
    (texts.has(pathOf(path)) || namesIn(pathOf(path)).length > 0) && !existsSync(pathOf(path));
  const statsOf = (path: string): fs.Stats => statSync(texts.has(path) ? process.execPath : dirname(process.execPath));
  const keepingAdded = (real: (path: string, options?: never) => string) => (path: string, options?: never) =>
    isAdded(path) ? resolve(path) : real(path, options);

  Object.assign(fs, {
    existsSync: (path: string) => existsSync(path) || isAdded(path),
    statSync: (path: string, options?: fs.StatSyncOptions) =>
      isAdded(path) ? statsOf(resolve(path)) : statSync(path, options),
    realpathSync: Object.assign(keepingAdded(realpathSync), { native: keepingAdded(realpathSync.native) }),
    readFileSync(path: string, options?: BufferEncoding | { encoding?: BufferEncoding }) {
      const text = texts.get(pathOf(path));
      if (text === undefined) return readFileSync(path, options);
      return (typeof options === 'string' ? options : options?.encoding) ? text : Buffer.from(text);
    },
    readdirSync(folder: string, options?: { withFileTypes: true }) {
      const added = [...new Set(namesIn(pathOf(folder)))].map((name) => resolve(folder, name)).filter(isAdded);
      const entries = added.map((path) =>
        options?.withFileTypes ? Object.assign(statsOf(path), { name: basename(path) }) : basename(path),
      );
      return [...(isAdded(folder) ? [] : readdirSync(folder, options!)), ...entries];
    },
  });
  syncBuiltinESMExports();
  return { set: (path, text) => texts.set(resolve(path), text) };
}
