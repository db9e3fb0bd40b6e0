import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

/** What Vite 5 writes beside a config file for as long as it loads it. */
export const BUNDLED_CONFIG = /\.timestamp-\d+-\w+\.mjs$/;
export const VITE_CONFIGS = ['vitest', 'vite'].flatMap((tool) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`),
);

export const JEST_CONFIGS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'].map(
  (extension) => `jest.config.${extension}`,
);

/** Paths are kept with forward slashes, as Vite and TypeScript keep them. */
export function slash(path: string): string {
  return path.replaceAll(sep, '/');
}

/** Only the native call gives Windows' own spelling of a drive and of short names, which is the one that Vitest uses. */
export function realPath(path: string): string {
  return slash(realpathSync.native(path));
}

export function relativePath(from: string, to: string): string {
  return slash(relative(from, to));
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

export function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}

function holds(folder: string, names: string[]): boolean {
  return names.some((name) => existsSync(join(folder, name)));
}

/** The nearest folder that is a package, an Nx project or has a Vite config. */
export function projectRootOf(folder: string): string {
  return slash(
    ancestorsOf(folder).find((dir) => holds(dir, ['package.json', 'project.json', ...VITE_CONFIGS])) ?? folder,
  );
}

/** The monorepo or repository around a project, or the project itself. */
export function workspaceRootOf(root: string): string {
  const isWorkspace = (dir: string): boolean =>
    holds(dir, ['nx.json', 'pnpm-workspace.yaml', '.git']) ||
    (holds(dir, ['package.json']) && readFileSync(join(dir, 'package.json'), 'utf8').includes('"workspaces"'));
  return slash(ancestorsOf(root).find(isWorkspace) ?? root);
}

export function isJavaScript(path: string): boolean {
  return /\.[cm]?jsx?$/.test(path);
}
