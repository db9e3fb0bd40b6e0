// What a cached result depends on besides static imports: the files, folders and packages that runs were seen to read.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { hashOf, type Files } from '../../shared/files.ts';
import { WHOLE_TREE } from '../../shared/jobs/baseline.ts';
import { isWithin } from '../../shared/paths.ts';

/** A larger input is told by its size and time, since a text that has been read stays in memory. */
const MAX_HASHED_BYTES = 2_000_000;
/** A call with its patterns, or a dynamic import that Vite turns into one. */
const GLOB =
  /import\.meta\.glob\w*\s*(?:<[^]*?>)?\s*\(\s*(\[[^]*?['"`],?\s*\]|(['"`]).*?\2)|\bimport\(\s*(`\.[^`]*\$\{[^`]*`)/g;

interface Place {
  files: Files;
  host: { root: string; workspaceRoot: string };
}

/** `inputs`, with every folder in which a new file would be picked up by one of them. */
export function withFolders(place: Place, inputs: string[]): string[] {
  const all = [...new Set(inputs)].flatMap((path) =>
    path.endsWith(WHOLE_TREE)
      ? treeOf(place, path.slice(0, -WHOLE_TREE.length))
      : [path, ...globbedFoldersOf(place, path)],
  );
  return [...new Set(all)].sort();
}

/** Changes with the content of any of these files, and with the listing of any of these folders. */
export function stateOfAll(place: Place, paths: string[]): string {
  return hashOf(JSON.stringify(paths.map((path) => [path, stateOf(place, path)])));
}

function stateOf({ files, host }: Place, path: string): unknown {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'absent';
    // Tools look at the folders around a project, whose content changes all the time.
    if (stats.isDirectory()) return isWithin(host.workspaceRoot, path) ? readdirSync(path) : 'folder';
    if (stats.size > MAX_HASHED_BYTES || path.includes('/node_modules/')) return [stats.size, stats.mtimeMs];
    // Bytes that are no text all read as this character.
    return files.read(path)?.includes('\uFFFD') ? hash('sha1', readFileSync(path)) : files.hash(path);
  } catch (error) {
    // A test may have asked for a path that cannot be read.
    return (error as NodeJS.ErrnoException).code;
  }
}

function globbedFoldersOf(place: Place, path: string): string[] {
  if (!/\.([cm]?[jt]sx?|vue|svelte)$/.test(path) || path.includes('/node_modules/')) return [];
  return [...(place.files.read(path) ?? '').matchAll(GLOB)]
    .flatMap(([, patterns, , template]) => [...(patterns ?? template!).matchAll(/(['"`])([^!].*?)\1/g)])
    .flatMap(([, , pattern]) => {
      // Only Vite knows where an alias leads.
      if (!/^[./]/.test(pattern!)) return treeOf(place, place.host.root);
      const [, fixed, rest] = /^((?:[^*?{[(!$/]*\/)*)(.*)$/.exec(pattern!)!;
      const base = posix.join(pattern!.startsWith('/') ? place.host.root : posix.dirname(path), fixed!, '.');
      return /\/|\*\*/.test(rest!) ? treeOf(place, base) : [base];
    });
}

function treeOf(place: Place, folder: string): string[] {
  if (!isWithin(place.host.workspaceRoot, folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    return [folder];
  const inner = readdirSync(folder, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory() && entry.name !== 'node_modules' && entry.name !== '.git',
  );
  return [folder, ...inner.flatMap(({ name }) => treeOf(place, `${folder}/${name}`))];
}
