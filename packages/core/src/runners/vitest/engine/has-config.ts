import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ancestorsOf, isWithin, slash, VITE_CONFIGS, workspaceRootOf } from '../../../shared/paths.ts';

const NAMES = [...VITE_CONFIGS, ...['ts', 'mts', 'js', 'mjs', 'json'].map((end) => `vitest.workspace.${end}`)];

/** Whether Vitest finds a config by itself. It looks in the folders above too. */
export function hasVitestConfig(root: string): boolean {
  const workspaceRoot = workspaceRootOf(root);
  return ancestorsOf(root)
    .filter((folder) => isWithin(workspaceRoot, slash(folder)))
    .some((folder) => NAMES.some((name) => existsSync(join(folder, name))));
}
