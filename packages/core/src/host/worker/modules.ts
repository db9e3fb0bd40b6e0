import type { ModuleState } from './host.ts';
import { workerState, type EvaluatedModule } from './state.ts';

/** A module that has been imported since it was last reset. */
export interface LoadedModule {
  file: string;
  exports: unknown;
  /** It is the file itself, with no query, and has been evaluated to its end. */
  isWholeFile: boolean;
  isMock: boolean;
  importers: string[];
  /** Set if Node loaded it, and not Vite. */
  externalUrl?: string;
}

export function loadedModules(): LoadedModule[] {
  return allModules()
    .filter(({ promise }) => promise)
    .map((module) => ({
      file: module.file,
      exports: module.exports,
      isWholeFile: isWholeFile(module),
      isMock: module.id.startsWith('mock:'),
      importers: [...module.importers],
      externalUrl: module.meta?.externalize,
    }));
}

/** Makes the next import evaluate these files again, and all that import them. Gives those that had been loaded. */
export function resetModules(paths: string[]): string[] {
  const { fileToModulesMap, idToModuleMap } = workerState().evaluatedModules;
  const found = new Set(paths.flatMap((path) => [...(fileToModulesMap.get(path) ?? [])]));
  for (const { importers } of found)
    for (const id of importers) if (idToModuleMap.has(id)) found.add(idToModuleMap.get(id)!);
  const loaded = [...found].filter(({ promise }) => promise).map(({ file }) => file);
  for (const module of found) Object.assign(module, { promise: undefined, exports: undefined, evaluated: false });
  return loaded;
}

/** The present state of every module, or of the loaded files that `isWanted` picks. */
export function saveModules(isWanted?: (file: string) => boolean): ModuleState {
  const modules = allModules().filter((module) => !isWanted || (isWholeFile(module) && isWanted(module.file)));
  const states = modules.map(({ promise, exports, evaluated, importers }) => ({
    promise,
    exports,
    evaluated,
    importers: new Set(importers),
  }));
  return { restore: () => modules.forEach((module, index) => Object.assign(module, states[index])) };
}

function allModules(): EvaluatedModule[] {
  return [...workerState().evaluatedModules.idToModuleMap.values()];
}

function isWholeFile({ id, file, evaluated }: EvaluatedModule): boolean {
  return evaluated && id === file;
}

/** A module has been asked for, and has not yet been evaluated to its end. */
export function isImporting(): boolean {
  return (
    workerState().resolvingModules.size > 0 || allModules().some(({ promise, evaluated }) => promise && !evaluated)
  );
}
