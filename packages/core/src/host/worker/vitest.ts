import type * as Vitest from 'vitest';
import { setup } from './setup.ts';

/** The project's own Vitest, which need not be the copy that this package would resolve. */
export const { TestRunner, vi, expect } = (await import(setup.vitestUrl)) as typeof Vitest;

export interface EvaluatedModule {
  id: string;
  file: string;
  importers: Set<string>;
  promise?: unknown;
  exports?: unknown;
  evaluated: boolean;
}

interface WorkerState {
  ctx: { files: { filepath: string }[] };
  rpc: Record<string, (...args: unknown[]) => Promise<unknown>>;
  evaluatedModules: {
    fileToModulesMap: Map<string, Set<EvaluatedModule>>;
    idToModuleMap: Map<string, EvaluatedModule>;
    invalidateModule(module: EvaluatedModule): void;
  };
}

export function workerState(): WorkerState {
  return (globalThis as unknown as { __vitest_worker__: WorkerState }).__vitest_worker__;
}

/** Timers that no fake clock replaces. */
export const real = { setImmediate, setInterval, clearInterval, clearTimeout, now: performance.now.bind(performance) };

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => real.setImmediate(resolve));
}
