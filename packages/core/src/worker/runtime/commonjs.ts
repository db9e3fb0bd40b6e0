import Module, { createRequire } from 'node:module';
import { sep } from 'node:path';
import type { CommonJsSources } from '../../shared/jobs/baseline.ts';

interface Compiling {
  _compile(text: string, path: string, ...rest: unknown[]): unknown;
}

const { cache } = createRequire(import.meta.url);
const prototype = Module.prototype as unknown as Compiling;
const compile = prototype._compile;
const compiled = new Set<string>();

/** The project's files that `require()` has loaded since they were last dropped. */
export function requiredFiles(): string[] {
  return [...compiled].map((path) => path.replaceAll(sep, '/'));
}

/** Gives the next `require()` of each of those files fresh module state. */
export function dropRequired(): void {
  for (const path of compiled) delete cache[path];
  compiled.clear();
}

export async function withCommonJs<T>(sources: CommonJsSources = {}, work: () => Promise<T>): Promise<T> {
  // Another kind of job may have left plain copies behind.
  for (const path of Object.keys(cache)) if (isOwn(path)) delete cache[path];
  prototype._compile = function (text, path, ...rest) {
    if (isOwn(path)) compiled.add(path);
    return compile.call(this, sources[path.replaceAll(sep, '/')] ?? text, path, ...rest);
  };
  try {
    return await work();
  } finally {
    prototype._compile = compile;
    dropRequired();
  }
}

function isOwn(path: string): boolean {
  return !path.includes(`${sep}node_modules${sep}`) && !path.endsWith('.node');
}
