import { manifestIn } from '../../../shared/manifest.ts';
import { workspaceRootOf } from '../../../shared/paths.ts';
import { installedVitest } from '../../../shared/vitest-package.ts';

/** What to install in a project that lacks Vitest. Version 5 needs Node 22, and npm refuses 4 beside older Node types. */
export function vitestToAdd(root: string): string[] {
  if (installedVitest(root)) return [];
  const [range] = [root, workspaceRootOf(root)]
    .map(manifestIn)
    .flatMap(({ dependencies, devDependencies }) => ({ ...dependencies, ...devDependencies })['@types/node'] ?? []);
  return [/^\D?(18|23)\b/.test(range ?? '') ? 'vitest@3' : 'vitest@4'];
}
