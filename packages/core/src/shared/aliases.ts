import { join } from 'node:path';
import { isInstalled } from './manifest.ts';

/** How a runner's config redirects imports. */
export interface Aliases {
  /** Patterns of import specifiers, each with the paths to try in its place. */
  aliases: [pattern: string, targets: string[]][];
  /** Folders in which bare specifiers are looked up if no package has that name. */
  modulePaths: string[];
}

/** What to try, in turn, before the specifier itself. `pathsOf` gives further places for a bare one. */
export function aliasTargetsOf(
  specifier: string,
  importer: string,
  { aliases, modulePaths }: Aliases,
  pathsOf?: ((specifier: string) => string[]) | null,
): string[] {
  for (const [pattern, targets] of aliases) {
    const match = new RegExp(pattern).exec(specifier);
    if (match) return targets.map((target) => target.replace(/\$(\d+)/g, (_, group: string) => match[+group] ?? ''));
  }
  if (/^([./\0]|\w+:)/.test(specifier)) return [];
  const folders = modulePaths.length > 0 && isInstalled(specifier, importer) ? [] : modulePaths;
  return [...(pathsOf?.(specifier) ?? []), ...folders.map((folder) => join(folder, specifier))];
}
