import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadedModules } from '../../host/worker/modules.ts';
import type { Inputs } from '../../shared/jobs/baseline.ts';
import { requiredFiles } from './commonjs.ts';
import { intercept } from './guards/patch.ts';

const READS = /^(readFile|createReadStream|open|readdir|exists)(Sync)?$/;

let reads: Set<string> | undefined;

export function watchInputs(): void {
  if (!reads) {
    for (const api of [fs, fs.promises]) {
      intercept(api, READS, (_, [target]) => {
        if (typeof target === 'string') reads!.add(resolve(target).replaceAll(sep, '/'));
        else if (target instanceof URL) reads!.add(pathOf(target.href));
      });
    }
    syncBuiltinESMExports();
  }
  reads = new Set();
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
  return { files: [...new Set(files)], required, external };
}

function pathOf(url: string): string {
  return url.startsWith('file:') ? fileURLToPath(url).replaceAll(sep, '/') : url;
}

function isOwn(path: string): boolean {
  return /^(\w:)?\/[^\0]*$/.test(path) && !path.includes('/node_modules/');
}
