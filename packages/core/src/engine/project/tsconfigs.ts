import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createFilesMatcher, parseTsconfig } from 'get-tsconfig';
import { formatOf } from '../../shared/component-files.ts';
import { messageOf, TestwrightError } from '../../shared/errors.ts';
import { ancestorsOf, isWithin, slash } from '../../shared/paths.ts';

interface Tsconfig {
  path: string;
  lists(path: string): boolean;
  references: string[];
  /** Its options after `extends`, to notice a change. */
  fingerprint: string;
}

/** Says which tsconfig governs a file, without loading the compiler. */
export class Tsconfigs {
  readonly #boundary: string;
  readonly #chosen: string | undefined;
  readonly #parsed = new Map<string, Tsconfig>();
  readonly #nearest = new Map<string, Tsconfig[]>();

  constructor(workspaceRoot: string, chosen: string | undefined) {
    this.#boundary = workspaceRoot;
    this.#chosen = chosen;
  }

  /** With no tsconfig around it, any file counts as listed. */
  lists(path: string): boolean {
    const family = this.#familyOf(dirname(path));
    return family.length === 0 || family.some((config) => config.lists(path));
  }

  /** The nearest tsconfig, or the one among its references that lists the file. */
  ownerOf(path: string): Pick<Tsconfig, 'path' | 'fingerprint'> | undefined {
    const family = this.#familyOf(dirname(path));
    return family.find((config) => config.lists(path)) ?? family[0];
  }

  /** Like `ownerOf`, but a test that no tsconfig lists is checked with the options of its source. */
  ownerOfTest(testFile: string, source: string): Pick<Tsconfig, 'path' | 'fingerprint'> | undefined {
    return this.#familyOf(dirname(testFile)).find((config) => config.lists(testFile)) ?? this.ownerOf(source);
  }

  #familyOf(folder: string): Tsconfig[] {
    let family = this.#nearest.get(folder);
    if (!family) {
      const nearest =
        this.#chosen ??
        ancestorsOf(folder)
          .filter((dir) => isWithin(this.#boundary, slash(dir)))
          .flatMap((dir) => [join(dir, 'tsconfig.json'), join(dir, 'jsconfig.json')])
          .find((path) => existsSync(path));
      const head = nearest === undefined ? undefined : this.#parse(slash(nearest));
      this.#nearest.set(folder, (family = head ? [head, ...head.references.map((path) => this.#parse(path))] : []));
    }
    return family;
  }

  #parse(path: string): Tsconfig {
    if (!this.#parsed.has(path)) {
      try {
        const config = parseTsconfig(path);
        const matcher = createFilesMatcher({
          path,
          config: { ...config, compilerOptions: { ...config.compilerOptions, allowJs: true } },
        });
        const references = (config.references ?? [])
          .map((reference) => resolve(dirname(path), reference.path))
          .filter((target) => existsSync(target))
          .map((target) => slash(statSync(target).isDirectory() ? join(target, 'tsconfig.json') : target))
          .filter((target) => existsSync(target));
        this.#parsed.set(path, {
          path,
          references,
          // The compiler lists no component, but would list a module in its place.
          lists: (file) => matcher(formatOf(file) ? `${file}.ts` : file) !== undefined,
          fingerprint: JSON.stringify(config),
        });
      } catch (cause) {
        throw new TestwrightError(
          'BAD_CONFIG',
          `${path} could not be read: ${messageOf(cause)}. Fix it, or name another file in the "tsconfig" setting.`,
          { cause },
        );
      }
    }
    return this.#parsed.get(path)!;
  }
}
