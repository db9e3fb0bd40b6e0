import { workerState, type EvaluatedModule } from '../../host/worker/vitest.ts';
import { probes } from './probe.ts';

export function allModules(): EvaluatedModule[] {
  return [...workerState().evaluatedModules.idToModuleMap.values()];
}

/** The instrumented modules that have been evaluated since the last collection, in an order that is always the same. */
export function loadedSources(): EvaluatedModule[] {
  return allModules()
    .filter(({ id, file, evaluated }) => evaluated && id === file && probes.has(file))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The modules of these files, and all that import them. */
export function dependentsOf(paths: string[]): Set<EvaluatedModule> {
  const { fileToModulesMap, idToModuleMap } = workerState().evaluatedModules;
  const found = new Set(paths.flatMap((path) => [...(fileToModulesMap.get(path) ?? [])]));
  for (const { importers } of found)
    for (const id of importers) if (idToModuleMap.has(id)) found.add(idToModuleMap.get(id)!);
  return found;
}

/** Gives a function that puts these modules back as they are now. */
export function setAside(modules: EvaluatedModule[]): () => void {
  const states = modules.map(({ promise, exports, evaluated, importers }) => ({
    promise,
    exports,
    evaluated,
    importers: new Set(importers),
  }));
  return () => modules.forEach((module, index) => Object.assign(module, states[index]));
}
