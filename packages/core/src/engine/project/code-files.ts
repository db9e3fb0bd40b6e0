import { posix } from 'node:path';
import { globby } from 'globby';
import { isWithin, slash } from '../../shared/paths.ts';

/** A package's own code, for what must be known before its runner's config is loaded. Paths are relative to `root`. */
export async function codeFilesIn(root: string): Promise<string[]> {
  const found = await globby(['**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,vue,svelte}', '*/**/{package,project}.json'], {
    cwd: slash(root),
    ignore: ['**/{node_modules,dist,coverage}/**', '{build,out,vendor,tmp}/**', '**/*.{d.ts,min.js}'],
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  const packages = found.filter((path) => path.endsWith('.json')).map((path) => posix.dirname(path));
  return found.filter((path) => !packages.some((folder) => isWithin(folder, path))).sort();
}
