import fs from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { dirname, isAbsolute, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setup } from '../../../host/worker/setup.ts';
import { OTHER_FOLDERS } from '../../../shared/outside-inputs.ts';
import { intercept } from '../guards/patch.ts';
import { hookRequire } from '../require-hooks.ts';

const READS = /^(readFile|createReadStream|open|opendir|readdir|exists|access|l?stat|realpath)(Sync)?$/;

const HOME = join(setup.workspaceRoot);
const OTHERS = 'Other Checkouts';
const AWAY = OTHER_FOLDERS.map((name) => join(dirname(HOME), OTHERS, name));
let isServed = false;

/** Where `path` would be if the workspace had been cloned into another folder. Its files can be read there too. */
export function elsewhere(path: string, variant = 0): string {
  if (!isServed) serveOtherCheckout();
  isServed = true;
  return moved(path, HOME, AWAY[variant % AWAY.length]!);
}

function moved(path: string, from: string, to: string): string {
  return (join(path) + sep).startsWith(from + sep) ? to + join(path).slice(from.length) : path;
}

function serveOtherCheckout(): void {
  const back = (path: string): string =>
    path.includes(OTHERS) ? AWAY.reduce((each, away) => moved(each, away, HOME), path) : path;
  for (const api of [fs, fs.promises]) {
    intercept(api, READS, (_, args) => {
      const path = args[0] instanceof URL ? fileURLToPath(args[0]) : args[0];
      if (typeof path === 'string' && back(path) !== path) args[0] = back(path);
    });
  }
  syncBuiltinESMExports();
  hookRequire({
    redirect(specifier, importer) {
      if (isAbsolute(specifier)) return back(specifier) === specifier ? undefined : back(specifier);
      return back(importer) === importer ? undefined : createRequire(back(importer)).resolve(specifier);
    },
  });
}
