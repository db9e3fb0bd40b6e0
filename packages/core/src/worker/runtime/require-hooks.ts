import Module from 'node:module';
import { isAbsolute, normalize } from 'node:path';
import { slash } from '../../shared/paths.ts';

/** Changes what `require()` does, which Vite never sees. Paths are absolute, with forward slashes. */
export interface RequireHook {
  /** The file that a specifier names. Node remembers the answer for the importer's whole folder. */
  resolve?(specifier: string, importer: string): string | undefined;
  /** A file for this importer alone to load instead. `require.resolve()` still gives the original. */
  redirect?(specifier: string, importer: string): string | undefined;
  /** The CommonJS or JSON text of a file, which need not exist on disk. */
  textOf?(path: string): string | undefined;
  /** Called before a script runs. */
  onLoad?(path: string): void;
  /** Called with what a `require()` gave, or an import of a CommonJS file, which has no importer. */
  onLoaded?(exports: unknown, specifier: string, importer: string): void;
}

interface LoadingModule {
  filename?: string;
  exports: unknown;
  _compile(text: string, path: string, ...rest: unknown[]): unknown;
}

interface Loader {
  prototype: LoadingModule;
  _load(specifier: string, parent?: LoadingModule, ...rest: unknown[]): unknown;
  _resolveFilename(specifier: string, parent?: LoadingModule, ...rest: unknown[]): string;
  _extensions: Record<'.js' | '.json', (module: LoadingModule, path: string) => unknown>;
}

let hooks: RequireHook[] = [];
let isPatched = false;

/** Adds a hook, which takes precedence over earlier ones. Returns a function that removes it. */
export function hookRequire(hook: RequireHook): () => void {
  // The patch is never undone, since that would also undo any that the user's code has put on top.
  if (!isPatched) patch(Module as unknown as Loader);
  isPatched = true;
  hooks = [hook, ...hooks];
  return () => void (hooks = hooks.filter((each) => each !== hook));
}

function firstAnswer(ask: (hook: RequireHook) => string | undefined): string | undefined {
  for (const hook of hooks) {
    const answer = ask(hook);
    if (answer !== undefined) return answer;
  }
  return undefined;
}

function patch(loader: Loader): void {
  const { prototype, _load: load, _resolveFilename: resolve, _extensions: extensions } = loader;
  const { _compile: compile } = prototype;
  const { '.js': loadScript, '.json': loadJson } = extensions;
  const textOf = (path: string): string | undefined => firstAnswer((hook) => hook.textOf?.(slash(path)));

  loader._load = (specifier, parent, ...rest) => {
    const importer = slash(parent?.filename ?? '');
    const target = firstAnswer((hook) => hook.redirect?.(specifier, importer));
    const exports = load.call(loader, target ?? specifier, parent, ...rest);
    for (const hook of hooks) hook.onLoaded?.(exports, specifier, importer);
    return exports;
  };
  loader._resolveFilename = (specifier, parent, ...rest) => {
    const path = firstAnswer((hook) => hook.resolve?.(specifier, slash(parent?.filename ?? '')));
    if (path !== undefined) return normalize(path);
    const isServed = isAbsolute(specifier) && textOf(specifier) !== undefined;
    return isServed ? normalize(specifier) : resolve.call(loader, specifier, parent, ...rest);
  };
  // Node also sends every extension that it does not know to this loader.
  extensions['.js'] = (module, path) => {
    const text = textOf(path);
    return text === undefined ? loadScript(module, path) : module._compile(text, path);
  };
  extensions['.json'] = (module, path) => {
    const text = textOf(path);
    if (text === undefined) loadJson(module, path);
    else module.exports = JSON.parse(text.replace(/^\uFEFF/, ''));
  };
  // A loader of the user's, such as Babel's, may skip the two above, but it ends here.
  prototype._compile = function (text, path, ...rest) {
    for (const hook of hooks) hook.onLoad?.(slash(path));
    return compile.call(this, textOf(path) ?? text, path, ...rest);
  };
}
