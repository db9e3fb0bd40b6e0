import fs from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isEnvFile } from '../../../shared/env-files.ts';
import { observe, refuse } from './attempts.ts';
import type { NewFiles } from './new-files.ts';
import { intercept } from './patch.ts';
import { isSettingUp } from './touches.ts';

const CHANGES =
  /^(writeFile|appendFile|createWriteStream|mkdir|mkdtemp|mkdtempDisposable|rm|rmdir|unlink|rename|copyFile|cp|link|symlink|f?truncate|[fl]?chmod|[fl]?chown|[fl]?utimes)(Sync)?$/;
/** The changes that work on new files. The rest could reach an existing one through a link or a descriptor. */
const REDIRECTED =
  /^(writeFile|appendFile|createWriteStream|open|mkdir|mkdtemp|rm|rmdir|unlink|rename|copyFile|cp|truncate|chmod|utimes)(Sync)?$/;
const READS = /^(readFile|createReadStream|openAsBlob|open)(Sync)?$/;
const CHECKS = /^(exists|access|l?stat|statfs|realpath|readlink)(Sync)?$/;
const LISTINGS = /^(readdir|opendir|glob|watch|watchFile)(Sync)?$/;
const SECRET_FILE =
  /^(\.env(\.(?!(example|sample|template)$).+)?|\.npmrc|\.netrc|\.git-credentials|id_(rsa|ecdsa|ed25519))$/;
/** What resolving and loading modules looks at. */
const PACKAGE_FILE = /[\\/](node_modules([\\/]|$)|package\.json$)/;
const CODE_FILE = /\.([cm]?js|map|node|wasm)$/;
/** Put after a path, it names a file that is not there. Node then fails as each of its functions would. */
const ABSENT = '.absent';
const { O_WRONLY, O_RDWR, O_CREAT } = fs.constants;
const { existsSync, readFileSync } = fs;

let ignored: string[] = [];

/** For our own reading of code, which must not pass for the code's. A module may exist only in memory. */
export function codeAt(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** The project's git-ignored files and folders, which another machine lacks. */
export function setIgnored(paths: string[]): void {
  ignored = paths.map((path) => resolve(path));
}

/**
 * Refuses every change to the file system outside `scratch` and `newFiles`. Secrets, ignored files and data outside `readableRoots`
 * seem absent. A look at any of those, at an absent path or into a folder is observed.
 */
export function guardFiles(readableRoots: string[], scratch?: string, newFiles?: NewFiles): void {
  const roots = readableRoots.map((root) => resolve(root));
  // The permission model checks any second path. A descriptor was checked when it was opened.
  const isScratch = (target: unknown): boolean =>
    scratch !== undefined && (typeof target === 'number' || isIn([scratch], resolve(String(target))));

  function change(name: string, args: unknown[], effect = `fs.${name}`): void {
    if (isScratch(args[0])) return;
    if (!newFiles?.isAllowed || !REDIRECTED.test(name)) refuse(effect);
    const isCopy = /^(copyFile|cp)/.test(name);
    if (isCopy) look('readFile', args);
    for (const at of isCopy ? [1] : name.startsWith('rename') ? [0, 1] : [0]) {
      // A prefix may be a folder with a slash after it.
      const path = pathOf(name.startsWith('mkdtemp') ? `${String(args[at])}-` : args[at]) ?? refuse(effect);
      const isExisting = !newFiles.holds(path) && seemsPresent(path);
      if (isExisting && !name.startsWith('mkdir')) refuse(effect);
      const hasParent = name.startsWith('mkdtemp') || seemsPresent(dirname(path));
      const parent = isExisting ? path : hasParent ? dirname(path) : undefined;
      const place = newFiles.place(path, effect, parent) ?? refuse(effect);
      args[at] = name.startsWith('mkdtemp') ? place.slice(0, -1) : place;
    }
  }

  function look(name: string, args: unknown[]): void {
    const path = pathOf(args[0]);
    if (path === undefined || newFiles?.holds(path)) return;
    const made = newFiles?.areMade && !seemsPresent(path) && newFiles.find(path, `fs.${name}`);
    if (made) return void (args[0] = made);
    if (PACKAGE_FILE.test(path) && !SECRET_FILE.test(basename(path))) return;
    const isPrivate = isHidden(path);
    const isInside = isIn(roots, path);
    if (CODE_FILE.test(path) && existsSync(path)) return;
    if (!isPrivate && isInside && !LISTINGS.test(name) && existsSync(path)) return;
    // A set-up file loads its variables whatever the test is, and a generated test sets those that it reads.
    if (!(isEnvFile(path) && isSettingUp()))
      observe(isInside ? `reading ${shown(name, path)}` : 'reading a file outside the project');
    // Tools find their way by the folders around a project, so those can still be seen.
    if ((isPrivate || (!isInside && READS.test(name))) && existsSync(path)) args[0] = path + ABSENT;
  }

  for (const api of [fs, fs.promises]) {
    intercept(api, CHANGES, (name, args) => change(name, args));
    intercept(api, READS, (name, args) => {
      const flags = args[1];
      const writes =
        typeof flags === 'number'
          ? flags & (O_WRONLY | O_RDWR | O_CREAT)
          : /[wa+]/.test(typeof flags === 'string' ? flags : '');
      if (/^open(Sync)?$/.test(name) && writes) change(name, args, `fs.${name} for writing`);
      look(name, args);
    });
    intercept(api, CHECKS, look);
    intercept(api, LISTINGS, look);
  }
}

function isHidden(path: string): boolean {
  return SECRET_FILE.test(basename(path)) || isIn(ignored, path);
}

function seemsPresent(path: string): boolean {
  return existsSync(path) && (!isHidden(path) || PACKAGE_FILE.test(path));
}

function pathOf(target: unknown): string | undefined {
  if (target instanceof URL) return resolve(fileURLToPath(target));
  return typeof target === 'string' || Buffer.isBuffer(target) ? resolve(target.toString()) : undefined;
}

function isIn(folders: string[], path: string): boolean {
  return folders.some((folder) => path === folder || path.startsWith(folder + sep));
}

function shown(name: string, path: string): string {
  return LISTINGS.test(name) ? 'a folder' : basename(path);
}
