import { join } from 'node:path';

/** How a runner's config redirects imports. */
export interface Aliases {
  /** Patterns of import specifiers, each with the paths to try in its place. */
  aliases: [pattern: string, targets: string[]][];
  /** Folders in which bare specifiers are also looked up. */
  modulePaths: string[];
}

/** What to try, in turn, before the specifier itself. `pathsOf` gives further places for a bare one. */
export function aliasTargetsOf(
  specifier: string,
  { aliases, modulePaths }: Aliases,
  pathsOf?: ((specifier: string) => string[]) | null,
): string[] {
  for (const [pattern, targets] of aliases) {
    const match = new RegExp(pattern).exec(specifier);
    if (match) return targets.map((target) => target.replace(/\$(\d+)/g, (_, group: string) => match[+group] ?? ''));
  }
  if (/^([./\0]|\w+:)/.test(specifier)) return [];
  return [...(pathsOf?.(specifier) ?? []), ...modulePaths.map((folder) => join(folder, specifier))];
}
