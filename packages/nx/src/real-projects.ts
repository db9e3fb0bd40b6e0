import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { defaultLoaders } from 'cosmiconfig';
import picomatch from 'picomatch';
import stripJsonComments from 'strip-json-comments';

interface Manifest {
  nx?: object;
  workspaces?: string[] | { packages?: string[] };
  packages?: string[];
}

/**
 * Tells whether Nx already counts a folder as a project. A target on any other folder, such as a fixture with its own
 * Vite config, would make it one, and a nameless project breaks the whole graph.
 */
export function projectTester(workspaceRoot: string): (folder: string) => boolean {
  const read = (name: string): Manifest | undefined => {
    const path = join(workspaceRoot, name);
    if (!existsSync(path)) return undefined;
    const text = readFileSync(path, 'utf8').trimStart();
    // Not @nx/devkit's reader: a workspace may lack that package, and a plugin that fails stops every Nx command.
    return name.endsWith('.yaml')
      ? defaultLoaders['.yaml'](path, text)
      : JSON.parse(stripJsonComments(text, { trailingCommas: true }));
  };
  const { nx, workspaces } = read('package.json') ?? {};
  const patterns = [
    Array.isArray(workspaces) ? workspaces : workspaces?.packages,
    read('pnpm-workspace.yaml')?.packages,
    read('lerna.json')?.packages,
  ].flatMap((globs) => globs ?? []);
  const manifestsOf = (globs: string[]): string[] => globs.map((glob) => posix.join(glob, 'package.json'));
  const isMember = picomatch(manifestsOf(patterns.filter((glob) => !glob.startsWith('!'))), {
    ignore: manifestsOf(patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))),
  });
  const holds = (folder: string, name: string): boolean => existsSync(join(workspaceRoot, folder, name));

  return (folder) =>
    holds(folder, 'project.json') ||
    (folder === '.' ? nx !== undefined : holds(folder, 'package.json') && isMember(`${folder}/package.json`));
}
