import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadedModules } from '../../host/worker/modules.ts';
import { WHOLE_TREE, type Inputs } from '../../shared/jobs/baseline.ts';
import { requiredFiles } from './commonjs.ts';
import { intercept } from './guards/patch.ts';

const READS = /^(readFile|createReadStream|open|openAsBlob|readdir|opendir|exists|access|l?stat)(Sync)?$/;
const ABSOLUTE = /^(\w:)?\/[^\0]*$/;

let reads: Set<string> | undefined;

export function watchInputs(): void {
  if (!reads) {
    for (const api of [fs, fs.promises]) {
      intercept(api, READS, (_, [target, options]) =>
        note(target, (options as { recursive?: boolean } | undefined)?.recursive ? WHOLE_TREE : ''),
      );
      intercept(api, /^glob(Sync)?$/, (_, [, options]) =>
        note((options as { cwd?: string | URL } | undefined)?.cwd ?? '.', WHOLE_TREE),
      );
    }
    syncBuiltinESMExports();
  }
  reads = new Set();
}

function note(target: unknown, suffix: string): void {
  const path = target instanceof URL ? pathOf(target.href) : target;
  if (typeof path === 'string') reads!.add(resolve(path).replaceAll(sep, '/') + suffix);
}

/** Grows whenever a module is evaluated. */
export function countLoaded(): number {
  return requiredFiles().length + loadedModules().length;
}

export function takeInputs(): Inputs {
  const loaded = loadedModules();
  const urls = loaded.flatMap(({ externalUrl }) => externalUrl ?? []);
  const [required, external] = [requiredFiles(), urls.map(pathOf).filter(isOwn)];
  const files = [...loaded.map(({ file }) => file), ...reads!, ...required, ...external].filter(isOwn);
  const packages = [...loaded.map(({ file }) => file), ...urls.map(pathOf)].filter(
    (path) => ABSOLUTE.test(path) && !isOwn(path),
  );
  return { files: [...new Set(files)], required, external, packages: [...new Set(packages)] };
}

function pathOf(url: string): string {
  return url.startsWith('file:') ? fileURLToPath(url).replaceAll(sep, '/') : url;
}

function isOwn(path: string): boolean {
  return ABSOLUTE.test(path) && !/\/node_modules(\/|$)/.test(path);
}
