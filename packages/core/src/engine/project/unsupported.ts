import { realpathSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { globby } from 'globby';
import { formatOf } from '../../shared/component-files.ts';
import { isWithin, slash } from '../../shared/paths.ts';
import type { Selection } from '../../shared/requests.ts';
import type { Project } from './project.ts';

/** The selected source files in formats that get no mutants and no tests. A shard or a change selects none. */
export async function unsupportedSourcesOf(
  { root, settings, inventory }: Pick<Project, 'root' | 'settings' | 'inventory'>,
  { paths = [], cwd = root, changed, shard }: Selection,
): Promise<string[]> {
  if (changed || shard) return [];
  const found = await globby('**/*.{vue,svelte,astro}', {
    cwd: root,
    gitignore: true,
    ignore: ['**/node_modules', ...settings.exclude],
    followSymbolicLinks: false,
  });
  const folders = paths.length > 0 ? paths.map((path) => slash(realpathSync(resolve(cwd, path)))) : [root];
  const isIn = (some: string[], name: string): boolean => some.some((each) => isWithin(each, posix.join(root, name)));
  const isSupported = (name: string): boolean => inventory.formats?.includes(formatOf(name)?.extension ?? '') ?? false;
  return found
    .filter((name) => !isSupported(name) && isIn(folders, name) && !isIn(inventory.foreignRoots, name))
    .sort();
}
