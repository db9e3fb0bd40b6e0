// The main module of a node:test run. `node --test` would start a process for the file, and this is that process.
import Module, { createRequire, register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { bundledFile } from '../../../shared/package.ts';
import { report, setup } from '../../worker/confine.ts';

type ExtensionLoader = (module: { _compile(text: string, path: string): void }, path: string) => void;

const internals = Module as unknown as {
  _resolveFilename(specifier: string, parent?: { filename?: string }, ...rest: unknown[]): string;
  _extensions: Record<string, ExtensionLoader>;
};
const { texts, resolutions, esModules, entries } = setup;
const slash = (path = ''): string => path.replaceAll('\\', '/');
const { _resolveFilename: resolveFilename, _extensions: loaders } = internals;
const loadScript = loaders['.js']!;

internals._resolveFilename = (specifier, parent, ...rest) =>
  resolutions![slash(parent?.filename)]?.[specifier] ??
  (specifier in texts ? specifier : resolveFilename.call(Module, specifier, parent, ...rest));
loaders['.js'] = (module, path) =>
  slash(path) in texts ? module._compile(texts[slash(path)]!, path) : loadScript(module, path);
if (esModules!.length > 0) register(bundledFile('node-hooks'), { data: setup });

try {
  for (const path of entries!) {
    if (path in texts && !esModules!.includes(path)) createRequire(path)(path);
    else await import(pathToFileURL(path).href);
  }
} catch (error) {
  report({ failure: String(error) });
}
