export interface EvaluatedModule {
  id: string;
  file: string;
  importers: Set<string>;
  promise?: unknown;
  exports?: unknown;
  evaluated: boolean;
  meta?: { externalize?: string };
}

interface WorkerState {
  ctx: { files: { filepath: string }[] };
  rpc: Record<string, (...args: unknown[]) => Promise<unknown>>;
  resolvingModules: Set<string>;
  evaluatedModules: {
    fileToModulesMap: Map<string, Set<EvaluatedModule>>;
    idToModuleMap: Map<string, EvaluatedModule>;
    invalidateModule(module: EvaluatedModule): void;
  };
}

export function workerState(): WorkerState {
  return (globalThis as unknown as { __vitest_worker__: WorkerState }).__vitest_worker__;
}

/** Vitest and Vite keep their own state in these. */
export function isHostGlobal(name: string): boolean {
  return name.startsWith('__vi');
}
