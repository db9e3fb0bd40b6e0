import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TestwrightError } from './errors.ts';
import { workspaceRootOf } from './paths.ts';

/** Confined workers load packages from `node_modules`, which Plug'n'Play does not make. */
export function refusePlugNPlay(root: string): void {
  if (![root, workspaceRootOf(root)].some((folder) => existsSync(join(folder, '.pnp.cjs')))) return;
  throw new TestwrightError(
    'BAD_CONFIG',
    "This project is installed with Yarn Plug'n'Play, and Testwright needs a node_modules folder. " +
      'Run `yarn config set nodeLinker node-modules`, then `yarn install`.',
  );
}
