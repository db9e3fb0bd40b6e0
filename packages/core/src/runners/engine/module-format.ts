import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf, isJavaScript } from '../../shared/paths.ts';

/** Node loads a file at this path as an ES module. */
export function isEsModule(path: string): boolean {
  const home = ancestorsOf(dirname(path)).find((folder) => existsSync(join(folder, 'package.json')));
  return (
    /\.m[jt]s$/.test(path) || (!/\.c[jt]s$/.test(path) && home !== undefined && manifestIn(home).type === 'module')
  );
}

/** A test file at this path can be written with `require`. */
export function mayRequire(path: string): boolean {
  return isJavaScript(path) && !isEsModule(path);
}
