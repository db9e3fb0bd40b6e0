import { existsSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { createPathsMatcher, type TsConfigResult } from 'get-tsconfig';
import { ancestorsOf, isWithin, relativePath } from '../../shared/paths.ts';

const SPECIFIER = /\b(?:from|import|require|mock)\s*\(?\s*['"]([^'"./\s][^'"\s]*)['"]/g;
const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.json'];
const ENDINGS = ['', ...EXTENSIONS, ...EXTENSIONS.map((extension) => `/index${extension}`)];

/** As in Vite: `name` stands for `target` in a specifier that is `name`, or starts with it and a slash. */
export interface ViteAlias {
  name: string;
  /** Relative to the project's root. */
  target: string;
}

/**
 * The fewest aliases under which `files` import what they do under the tsconfig's `baseUrl` and `paths`.
 * Those can fall back on packages and aliases cannot, so the imports decide.
 */
export function aliasesFor(root: string, tsconfig: TsConfigResult, files: string[]): ViteAlias[] {
  const candidatesOf = createPathsMatcher(tsconfig);
  if (!candidatesOf) return [];
  const specifiers = new Set(
    files.flatMap((file) => [...readFileSync(join(root, file), 'utf8').matchAll(SPECIFIER)].map((match) => match[1]!)),
  );
  const aliases = new Map<string, string>();
  for (const specifier of [...specifiers].sort((a, b) => a.length - b.length || (a < b ? -1 : 1))) {
    const path = isBuiltin(specifier) ? undefined : candidatesOf(specifier).find(isModule);
    if (!path) continue;
    const target = relativePath(root, path).replace(/\/index\.[jt]sx?$/, '');
    const [names, targets] = [specifier.split('/'), target.split('/')];
    const pairs: ViteAlias[] = [{ name: specifier, target }];
    while (names.length > 1 && names.pop() === targets.pop())
      pairs.unshift({ name: names.join('/'), target: targets.join('/') });
    // A shorter alias must not take over a specifier that an earlier one serves, or that names a package.
    const known =
      [...aliases.keys()]
        .filter((name) => isWithin(name, specifier))
        .sort()
        .at(-1) ?? '';
    if (pairs.some(({ name, target: folder }) => name === known && folder === aliases.get(known))) continue;
    const free = pairs.find(({ name }) => name.length > known.length && !namesPackage(name, root));
    aliases.set(free?.name ?? specifier, free?.target ?? target);
  }
  return [...aliases].map(([name, target]) => ({ name, target }));
}

function namesPackage(name: string, root: string): boolean {
  return isBuiltin(name) || ancestorsOf(root).some((folder) => existsSync(join(folder, 'node_modules', name)));
}

function isModule(path: string): boolean {
  const stems = [path.replace(/\?.*/, ''), path.replace(/\.[cm]?jsx?$/, '')];
  return (
    !/\/node_modules\/|\.d\.ts$/.test(path) && stems.some((stem) => ENDINGS.some((ending) => isFile(stem + ending)))
  );
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
