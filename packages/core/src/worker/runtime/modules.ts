// The one policy for reloading: a changed source is evaluated anew with all that import it, and other sources stay.
import type { ModuleState } from '../../host/worker/host.ts';
import { loadedModules, resetModules, saveModules, type LoadedModule } from '../../host/worker/modules.ts';
import { probes } from './probe.ts';
import { forgetDefinitionsOf } from './registries.ts';

/** The sources whose state cannot be used again. */
export type StaleSources = string[] | 'all';

/** The instrumented modules that have been evaluated since the last collection, in an order that is always the same. */
export function loadedSources(): LoadedModule[] {
  return loadedModules()
    .filter(({ file, isWholeFile }) => isWholeFile && probes.has(file))
    .sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** Gives the files that the next import will evaluate again. */
export function unload(stale: StaleSources): string[] {
  const files = resetModules(stale === 'all' ? [...probes.keys()] : stale);
  forgetDefinitionsOf(() => files);
  return files;
}

/** The sources that outlive `unload`, for a collection to keep. */
export function survivorsOf(stale: StaleSources): ModuleState {
  unload(stale);
  return saveModules((file) => probes.has(file));
}
