// Module hooks that serve the unwritten test file, and TypeScript as the engine compiled it.
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { ProofSetup } from '../../../shared/jobs/proof-protocol.ts';

let setup: ProofSetup;

const pathOf = (url = ''): string => (url.startsWith('file:') ? fileURLToPath(url).replaceAll('\\', '/') : url);

export const initialize: InitializeHook<ProofSetup> = (data) => void (setup = data);

export const resolve: ResolveHook = (specifier, context, next) => {
  const path = setup.resolutions![pathOf(context.parentURL)]?.[specifier] ?? pathOf(specifier);
  return path in setup.texts
    ? { url: pathToFileURL(path).href, shortCircuit: true }
    : next(path === pathOf(specifier) ? specifier : pathToFileURL(path).href, context);
};

export const load: LoadHook = (url, context, next) => {
  const path = pathOf(url);
  if (!(path in setup.texts)) return next(url, context);
  return {
    format: setup.esModules!.includes(path) ? 'module' : 'commonjs',
    source: setup.texts[path],
    shortCircuit: true,
  };
};
