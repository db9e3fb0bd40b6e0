import { createRequire, isBuiltin } from 'node:module';
import { aliasTargetsOf, type Aliases } from '../../shared/aliases.ts';
import { slash } from '../../shared/paths.ts';
import { hookRequire } from './require-hooks.ts';

/** Applies the runner's aliases to the project's own `require()` calls. Returns a function that undoes it. */
export function aliasRequire(aliases: Aliases): () => void {
  // A target is not aliased again, though it may match the same pattern.
  let isResolving = false;
  function resolved(target: string, importer: string): string | undefined {
    isResolving = true;
    try {
      return slash(createRequire(importer).resolve(target));
    } catch {
      return undefined;
    } finally {
      isResolving = false;
    }
  }
  return hookRequire({
    resolve(specifier, importer) {
      if (isResolving || !importer || importer.includes('/node_modules/') || isBuiltin(specifier)) return undefined;
      return aliasTargetsOf(specifier, importer, aliases)
        .map((target) => resolved(target, importer))
        .find(Boolean);
    },
  });
}
