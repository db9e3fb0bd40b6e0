import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setup } from '../../../host/worker/setup.ts';
import { intercept } from '../guards/patch.ts';

const READS = /^(readFile|createReadStream|open|opendir|readdir|exists|access|l?stat|realpath)(Sync)?$/;

const home = join(setup.workspaceRoot);
/** Beside the workspace, so that packages above it are still found. */
const away = join(dirname(home), 'Other Checkout');
let isAway = false;
let isIntercepting = false;

const moved = (path: string, from: string, to: string): string =>
  (path + sep).startsWith(from + sep) ? to + path.slice(from.length) : path;

/** Where a file that code sees in the other checkout really is. */
export function realPathOf(path: string): string {
  return isAway ? moved(path, away, home) : path;
}

/** Lets the workspace's files be read under another folder, as if it had been cloned there. */
export function relocate(): { pathOf(path: string): string; undo(): void } {
  if (!isIntercepting) {
    for (const api of [fs, fs.promises])
      intercept(api, READS, (_, args) => {
        if (!isAway) return;
        if (typeof args[0] === 'string') args[0] = realPathOf(args[0]);
        else if (args[0] instanceof URL) args[0] = realPathOf(fileURLToPath(args[0]));
      });
    syncBuiltinESMExports();
  }
  isIntercepting = isAway = true;
  return { pathOf: (path) => moved(join(path), home, away), undo: () => (isAway = false) };
}
