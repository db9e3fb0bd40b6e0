import Module, { createRequire, isBuiltin } from 'node:module';
import { isAbsolute, normalize } from 'node:path';
import { loadedModules } from '../../host/worker/modules.ts';
import type { CommonJsSources } from '../../shared/jobs/baseline.ts';
import { slash } from '../../shared/paths.ts';
import { findRegistries, forgetDefinitionsOf } from './registries.ts';
import { hookRequire } from './require-hooks.ts';

const { cache } = createRequire(import.meta.url);
const required = new Set<string>();
const { require } = Module.prototype;
const { getBuiltinModule } = process;

hookRequire({
  onLoaded(exports, specifier, importer) {
    const isPackage = isAbsolute(specifier) ? !isOwn(slash(specifier)) : !specifier.startsWith('.');
    if (isPackage && isOwn(importer) && !isBuiltin(specifier)) findRegistries(exports);
  },
});

/** The project's files that `require()` has loaded since they were last dropped. */
export function requiredFiles(): string[] {
  return [...required];
}

/** Gives the next `require()` of each of `paths` fresh module state. */
export function uncache(paths: Iterable<string>): void {
  for (const path of paths) delete cache[normalize(path)];
}

/** Takes out the mocks that a test file has put in Node's loaders. */
export function restoreLoaders(): void {
  Module.prototype.require = require;
  process.getBuiltinModule = getBuiltinModule;
}

export function dropRequired(): void {
  forgetDefinitionsOf(() => [...required, ...loadedModules().map(({ file }) => file)].filter(isOwn));
  uncache(required);
  required.clear();
}

/** Runs `work` while `require()` serves `sources` and notes which of the project's files it loads. */
export async function withCommonJs<T>(sources: CommonJsSources = {}, work: () => Promise<T>): Promise<T> {
  // Another kind of job may have left uninstrumented copies behind.
  uncache(Object.keys(cache).map(slash).filter(isOwn));
  const unhook = hookRequire({
    textOf: (path) => sources[path],
    onLoad: (path) => void (isOwn(path) && required.add(path)),
  });
  try {
    return await work();
  } finally {
    unhook();
    restoreLoaders();
    dropRequired();
  }
}

function isOwn(path: string): boolean {
  return !path.includes('/node_modules/') && !path.endsWith('.node');
}
