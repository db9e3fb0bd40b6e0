import type { VitestHost } from '../../host/engine/vitest-host.ts';
import { formatOf } from '../../shared/component-files.ts';
import type { Files } from '../../shared/files.ts';
import { slash } from '../../shared/paths.ts';
import type { Store } from '../../shared/store.ts';

const CODE = /\.[cm]?[jt]sx?$/;

/** Which project files import which, resolved as the project's Vite resolves them. */
export class ImportGraph {
  readonly #host: VitestHost;
  readonly #files: Files;
  readonly #store: Store;
  readonly #specifiers: Record<string, { hash: string; specifiers: string[] }>;
  readonly #imports = new Map<string, { hash: string; paths: Promise<string[]> }>();
  #hasNews = false;

  constructor(host: VitestHost, files: Files, store: Store) {
    this.#host = host;
    this.#files = files;
    this.#store = store;
    this.#specifiers = store.read('imports') ?? {};
  }

  importsOf(path: string): Promise<string[]> {
    const hash = this.#files.hash(path);
    if (this.#imports.get(path)?.hash !== hash) this.#imports.set(path, { hash, paths: this.#find(path, hash) });
    return this.#imports.get(path)!.paths;
  }

  /** Everything that importing `paths` loads, themselves included. */
  async closureOf(paths: string[]): Promise<string[]> {
    const seen = new Set(paths);
    for (const path of seen) for (const imported of await this.importsOf(path)) seen.add(imported);
    return [...seen];
  }

  /** Call when files came or went. */
  forgetResolutions(): void {
    this.#imports.clear();
  }

  save(): void {
    if (this.#hasNews) this.#store.write('imports', this.#specifiers);
    this.#hasNews = false;
  }

  async #find(path: string, hash: string): Promise<string[]> {
    if (!CODE.test(path) && !formatOf(path)) return [];
    if (this.#specifiers[path]?.hash !== hash) {
      // Kept on disk, so that a run with nothing to do never loads the compiler.
      const { ts } = await import('ts-morph');
      const text = this.#files.read(path) ?? '';
      const code = formatOf(path) ? (await import('../../shared/syntax/nodes.ts')).parse(path, text).text : text;
      const { importedFiles } = ts.preProcessFile(code, true, true);
      this.#specifiers[path] = { hash, specifiers: [...new Set(importedFiles.map(({ fileName }) => fileName))] };
      this.#hasNews = true;
    }
    return this.resolve(this.#specifiers[path].specifiers, path);
  }

  /** The project files that `specifiers` name in the file at `path`. */
  async resolve(specifiers: string[], path: string): Promise<string[]> {
    const { projects } = this.#host;
    const project =
      projects
        .filter(({ config }) => path.startsWith(slash(config.root)))
        .sort((a, b) => b.config.root.length - a.config.root.length)[0] ?? projects[0];
    const container = project?.vite.environments.ssr.pluginContainer;
    const wanted = specifiers.filter((specifier) => !/^(node:|vitest($|\/))/.test(specifier));
    const resolved = await Promise.all(
      wanted.map((specifier) => container?.resolveId(specifier, path).catch(() => null)),
    );
    return resolved.flatMap((each) =>
      each && !each.external && !/\/node_modules\/|^\0/.test(each.id) ? [each.id.replace(/\?.*/, '')] : [],
    );
  }
}
