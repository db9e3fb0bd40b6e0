import Module from 'node:module';
import { posix } from 'node:path';
import { formerPath, isFormer } from '../../shared/former-version.ts';
import { slash } from '../../shared/paths.ts';

interface RequireLoader {
  _load(request: string, parent: { filename?: string } | undefined, isMain: boolean): unknown;
  _nodeModulePaths(folder: string): string[];
}

const ENDINGS = ['', '.js', '.cjs', '.json', '/index.js'];

/** Runs `work` while `require` in a former module gives former modules. Vite never sees such a call. */
export async function withFormerRequire<T>(texts: Record<string, string>, work: () => Promise<T>): Promise<T> {
  if (Object.keys(texts).length === 0) return work();
  const loader = Module as unknown as RequireLoader;
  const { _load: load } = loader;
  const loaded = new Map<string, Module>();
  loader._load = (request, parent, isMain) => {
    const importer = slash(parent?.filename ?? '');
    const path =
      isFormer(importer) && request.startsWith('.')
        ? ENDINGS.map((ending) => formerPath(posix.join(posix.dirname(importer), request + ending))).find(
            (each) => each in texts,
          )
        : undefined;
    if (path === undefined) return load.call(loader, request, parent, isMain);
    if (!loaded.has(path)) {
      const module = Object.assign(new Module(path), {
        filename: path,
        paths: loader._nodeModulePaths(posix.dirname(path)),
      });
      loaded.set(path, module);
      if (path.endsWith('.json')) module.exports = JSON.parse(texts[path]!.replace(/^\uFEFF/, ''));
      else (module as unknown as { _compile(text: string, path: string): void })._compile(texts[path]!, path);
    }
    return loaded.get(path)!.exports;
  };
  return work().finally(() => (loader._load = load));
}
