import { posix } from 'node:path';
import { ts } from 'ts-morph';
import { isGeneratedFile } from '../../shared/marks.ts';
import { isJavaScript, slash } from '../../shared/paths.ts';

const IMPORT = /\b(?:from\s+|require\()['"]([^'"]+)['"]/g;
const MAX_SAMPLES = 20;

/** How the project writes its tests and its imports. */
export interface Style {
  testFunction: 'it' | 'test';
  /** What a relative import of a TypeScript file ends in. */
  extension: 'none' | 'js' | 'ts';
  /** Imports of JavaScript files have no extension either. */
  omitsJs?: boolean;
  /** What stands in for a path that begins with `../`. */
  aliases?: Alias[];
}

/** A specifier that starts with `prefix` names a file in `folder`. */
export interface Alias {
  prefix: string;
  folder: string;
}

export function handWrittenSamples(tests: string[]): string[] {
  return tests.filter((text) => !isGeneratedFile(text)).slice(0, MAX_SAMPLES);
}

export function styleOf(tests: string[], sources: string[], options: ts.CompilerOptions): Style {
  const written = handWrittenSamples(tests);
  const count = (pattern: RegExp): number => written.filter((text) => pattern.test(text)).length;
  const specifiersIn = (texts: string[]): string[] =>
    texts.flatMap((text) => [...text.matchAll(IMPORT)].map(([, specifier]) => specifier!));
  const specifiers = specifiersIn([...written, ...sources.slice(0, MAX_SAMPLES)]);
  const endings = specifiers.filter((path) => /^\.{1,2}\//.test(path)).map((path) => posix.extname(path));
  // Only a test's own use of an alias shows that the runner resolves it.
  const inTests = specifiersIn(written);
  const usesOf = (prefix: string): number => inTests.filter((path) => path.startsWith(prefix)).length;
  const share = (pattern: RegExp): number =>
    endings.filter((ending) => pattern.test(ending)).length / Math.max(1, endings.length);
  const isNodeStyle =
    options.module !== undefined && options.module >= ts.ModuleKind.Node16 && options.module <= ts.ModuleKind.NodeNext;
  return {
    testFunction: count(/^\s*test[.(]/m) > count(/^\s*it[.(]/m) ? 'test' : 'it',
    extension: share(/^\.[cm]?tsx?$/) > 0.5 ? 'ts' : isNodeStyle || share(/^\.[cm]?jsx?$/) > 0.5 ? 'js' : 'none',
    omitsJs: !isNodeStyle && share(/^$/) > 0.5 && share(/^\.jsx?$/) < 0.25,
    aliases: aliasesOf(options).filter(({ prefix }) => usesOf(prefix) > usesOf('../')),
  };
}

/** The tsconfig's `paths` that stand for a folder, the deepest first, and then the folders in its `baseUrl`. */
export function aliasesOf({ paths = {}, baseUrl, pathsBasePath }: ts.CompilerOptions): Alias[] {
  const base = slash(baseUrl ?? String(pathsBasePath));
  const named = Object.entries(paths)
    .filter(([pattern, [target]]) => /.\*$/.test(pattern) && /(^|\/)\*$/.test(target ?? ''))
    .map(([pattern, [target]]) => ({
      prefix: pattern.slice(0, -1),
      folder: posix.join(base, target!.slice(0, -1), '/'),
    }));
  const bare = (baseUrl ? ts.sys.getDirectories(base) : [])
    .filter((name) => name !== 'node_modules')
    .map((name) => ({ prefix: `${name}/`, folder: `${base}/${name}/` }));
  return [...named.sort((a, b) => b.folder.length - a.folder.length), ...bare];
}

export function aliased(target: string, aliases: Alias[]): string | undefined {
  const alias = aliases.find(({ folder }) => target.startsWith(folder));
  return alias && alias.prefix + target.slice(alias.folder.length);
}

export function specifierFor(testFile: string, target: string, { extension, omitsJs, aliases = [] }: Style): string {
  const relative = posix.relative(posix.dirname(testFile), target);
  const path = relative.startsWith('../') ? (aliased(target, aliases) ?? relative) : `./${relative}`;
  if (extension === 'ts') return path;
  if (isJavaScript(target)) return omitsJs ? path.replace(/\.jsx?$/, '') : path;
  return extension === 'js' || /\.[cm]ts$/.test(path)
    ? path.replace(/\.([cm]?)tsx?$/, '.$1js')
    : path.replace(/\.tsx?$/, '');
}
