import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ModuleEvaluator } from './package-hooks.ts';

const USES_LOCATION = /__vite_ssr_import_meta__\.(url|dirname|filename)|\b__(dir|file)name\b/;

/** What modules take from the evaluator, and so not through any of Node's functions. */
export interface ModuleInputs {
  /** Where a module that asks is told that it lies. */
  locationOf(file: string): string;
  /** The URL to load a package from, which may name a copy of it. */
  packageUrlOf(url: string): string;
  /** What `import { name } from 'node:process'` gives. Node fixes such a binding when the process starts. */
  processExport(name: string, usual: unknown): unknown;
}

export function supplyInputs(evaluator: ModuleEvaluator, inputs: ModuleInputs): void {
  const run = evaluator.runInlinedModule.bind(evaluator);
  const asks = new WeakMap<object, { code: string; isAsking: boolean }>();
  evaluator.runInlinedModule = (context, code, module) => {
    if (asks.get(module)?.code !== code) asks.set(module, { code, isAsking: USES_LOCATION.test(code) });
    const meta = context.__vite_ssr_import_meta__;
    const filename = asks.get(module)!.isAsking ? inputs.locationOf(meta.filename) : meta.filename;
    if (filename !== meta.filename)
      Object.assign(meta, { filename, dirname: dirname(filename), url: pathToFileURL(filename).href });
    return run(context, code, module);
  };

  const load = evaluator.runExternalModule.bind(evaluator);
  const get = (exports: object, name: string | symbol): unknown =>
    inputs.processExport(String(name), Reflect.get(exports, name));
  evaluator.runExternalModule = (url) =>
    /^(node:)?process$/.test(url)
      ? load(url).then((exports) => new Proxy(exports as object, { get }))
      : load(inputs.packageUrlOf(url));
}
