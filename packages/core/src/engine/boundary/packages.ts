// What can be told of an installed package without running it.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { ancestorsOf, slash } from '../../shared/paths.ts';

const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;
const SPECIFIER = /\b(?:require\(|from|import\(?)\s*["']([\w@./:#-]+)["']/g;
const CONNECTING = /^(node:)?(net|tls|http|https|http2|dgram|child_process|worker_threads)$/;
const MAX_FILES = 1500;

/** A package's folder, given one of its files. */
export function folderOf(file: string): string | undefined {
  return PACKAGE_FOLDER.exec(file)?.[0];
}

/** Remembers what it has read, so it must go when packages are installed. */
export class Packages {
  readonly #folders = new Map<string, string | undefined>();
  readonly #imports = new Map<string, string[]>();
  readonly #loads = new Map<string, Set<string>>();

  /** The folder of the package that `specifier` names. An alias or a linked workspace has none. */
  folderFor(specifier: string, importer: string): string | undefined {
    const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
    const key = `${posix.dirname(importer)}\0${name}`;
    if (!this.#folders.has(key)) {
      const found = ancestorsOf(posix.dirname(importer))
        .map((folder) => posix.join(folder, 'node_modules', name))
        .find((folder) => existsSync(`${folder}/package.json`));
      this.#folders.set(key, found && folderOf(slash(realpathSync(found))));
    }
    return this.#folders.get(key);
  }

  /** The folders of a package and of all that it depends on. */
  dependenciesOf(folder: string): Set<string> {
    const found = new Set([folder]);
    for (const each of found) {
      const { dependencies, optionalDependencies } = manifestOf(each);
      for (const name of Object.keys({ ...dependencies, ...optionalDependencies }))
        found.add(this.folderFor(name, `${each}/package.json`) ?? folder);
    }
    return found;
  }

  /** It is built by node-gyp or napi-rs. */
  isNative(folder: string): boolean {
    return existsSync(`${folder}/binding.gyp`) || 'napi' in manifestOf(folder);
  }

  /** The files and built-in modules that loading `specifier` may load. */
  loadedBy(specifier: string, importer: string): Set<string> {
    const entry = resolve(specifier, importer);
    if (entry === undefined) return new Set();
    if (!this.#loads.has(entry)) {
      const loaded = new Set([entry]);
      for (const file of loaded)
        if (loaded.size < MAX_FILES) for (const each of this.#importsOf(file)) loaded.add(each);
      this.#loads.set(entry, loaded);
    }
    return this.#loads.get(entry)!;
  }

  /** A client may queue its calls until it is connected, and then no run would show an attempt. */
  canConnect(specifier: string, importer: string): boolean {
    return [...this.loadedBy(specifier, importer)].some((each) => CONNECTING.test(each));
  }

  #importsOf(file: string): string[] {
    if (!this.#imports.has(file)) {
      const text = /\.[cm]?js$/.test(file) ? readFileSync(file, 'utf8').replace(/^\s*(\/\/|\*).*/gm, '') : '';
      const specifiers = new Set([...text.matchAll(SPECIFIER)].map(([, specifier]) => specifier!));
      this.#imports.set(
        file,
        [...specifiers].flatMap((specifier) => resolve(specifier, file) ?? []),
      );
    }
    return this.#imports.get(file)!;
  }
}

function manifestOf(folder: string): Record<string, object | undefined> {
  return JSON.parse(readFileSync(`${folder}/package.json`, 'utf8').trim());
}

function resolve(specifier: string, importer: string): string | undefined {
  try {
    return isBuiltin(specifier) ? specifier : slash(createRequire(importer).resolve(specifier));
  } catch {
    // It is optional, or only looked like an import.
    return undefined;
  }
}
