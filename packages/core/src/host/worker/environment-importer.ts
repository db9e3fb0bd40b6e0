import { ENVIRONMENT_IMPORTER } from '../environment-packages.ts';
import { setup } from './setup.ts';

/** Call before Vitest sets the environment up. */
export function offerEnvironmentImporter(): void {
  Reflect.set(globalThis, Symbol.for(ENVIRONMENT_IMPORTER), async (name: string) => {
    const parents = setup.environmentParents;
    return import(import.meta.resolve(name, parents.find((parent) => resolves(name, parent)) ?? parents[0]));
  });
}

function resolves(name: string, parent: string): boolean {
  try {
    return Boolean(import.meta.resolve(name, parent));
  } catch {
    return false;
  }
}
