import fs from 'node:fs';
import { basename, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { refuse } from './attempts.ts';
import { intercept } from './patch.ts';

const CHANGES =
  /^(writeFile|appendFile|createWriteStream|mkdir|mkdtemp|mkdtempDisposable|rm|rmdir|unlink|rename|copyFile|cp|link|symlink|f?truncate|[fl]?chmod|[fl]?chown|[fl]?utimes)(Sync)?$/;
const READS = /^(readFile|createReadStream|openAsBlob|open)(Sync)?$/;
const SECRET_FILE = /^(\.env(\..+)?|\.npmrc|\.netrc|\.git-credentials|id_(rsa|ecdsa|ed25519))$/;
const CODE_FILE = /(\.[cm]?js|\.map|\.node|\.wasm|[\\/]package\.json)$|[\\/]node_modules[\\/]/;
const { O_WRONLY, O_RDWR, O_CREAT } = fs.constants;

/** Refuses every change to the file system outside `scratch`, and reads of secrets or of data outside `readableRoots`. */
export function guardFiles(readableRoots: string[], scratch?: string): void {
  // The permission model checks any second path. A descriptor was checked when it was opened.
  const isScratch = (target: unknown): boolean =>
    scratch !== undefined && (typeof target === 'number' || (resolve(String(target)) + sep).startsWith(scratch + sep));
  for (const api of [fs, fs.promises]) {
    intercept(api, CHANGES, (name, [target]) => void (isScratch(target) || refuse(`fs.${name}`)));
    intercept(api, READS, (name, [target, flags]) => {
      const writes =
        typeof flags === 'number'
          ? flags & (O_WRONLY | O_RDWR | O_CREAT)
          : /[wa+]/.test(typeof flags === 'string' ? flags : '');
      if (/^open(Sync)?$/.test(name) && writes && !isScratch(target)) refuse(`fs.${name} for writing`);
      if (typeof target !== 'string' && !(target instanceof URL) && !Buffer.isBuffer(target)) return;
      const path = resolve(target instanceof URL ? fileURLToPath(target) : target.toString());
      if (SECRET_FILE.test(basename(path))) refuse(`reading ${basename(path)}`);
      const isReadable = CODE_FILE.test(path) || readableRoots.some((root) => path.startsWith(root + sep));
      if (!isReadable) refuse('reading a file outside the project');
    });
  }
}
