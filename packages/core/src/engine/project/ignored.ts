import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { isGitIgnored } from 'globby';
import { Repository } from '../../shared/git.ts';
import { manifestIn } from '../../shared/manifest.ts';
import { relativePath } from '../../shared/paths.ts';

const PACKAGES = /(^|\/)(node_modules|bower_components|\.yarn|\.pnp\.[^/]*|\.git)(\/|$)/;
const OUTPUT_FOLDER = /(^|\/)(dist|build|out|\.next|\.nuxt|\.svelte-kit|\.astro)(\/|$)/;
const GENERATED_NAME = /(^|[/._-])(gen|generated|codegen)([/._-]|$)|\.d\.[cm]?ts$/i;
const GENERATED_MARK = /^\s*(\/\/|\/?\*).*(@generated|do not edit|auto-?generated)/im;
const HEADER_LENGTH = 500;

export function hasGeneratedMark(text: string): boolean {
  return GENERATED_MARK.test(text.slice(0, HEADER_LENGTH));
}

/** The git-ignored files and folders under `root` that a fresh clone lacks even after its install and build. */
export async function ignoredPathsIn(root: string): Promise<string[]> {
  const paths = await askGit(root).catch(() => readIgnoreFiles(root));
  return paths.filter((path) => !isInstalledOrGenerated(root, path)).sort();
}

async function askGit(root: string): Promise<string[]> {
  const repository = await Repository.open(root);
  const status = await repository.run([
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '-unormal',
    '--ignored=matching',
    '--',
    root,
  ]);
  return status
    .split('\0')
    .filter((entry) => entry.startsWith('!! '))
    .map((entry) => posix.join(repository.root, entry.slice('!! '.length).replace(/\/$/, '')));
}

/** For a project that is not in a repository yet, or a machine without git. */
async function readIgnoreFiles(root: string): Promise<string[]> {
  const isIgnored = await isGitIgnored({
    cwd: root,
    ignore: ['**/node_modules'],
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  const walk = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (PACKAGES.test(entry.name)) return [];
      if (isIgnored(entry.isDirectory() ? `${path}/` : path)) return [path];
      return entry.isDirectory() ? walk(path) : [];
    });
  return walk(root);
}

function isInstalledOrGenerated(root: string, path: string): boolean {
  const name = relativePath(root, path);
  if ([PACKAGES, OUTPUT_FOLDER, GENERATED_NAME].some((pattern) => pattern.test(name))) return true;
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    const { main, module, exports } = manifestIn(posix.dirname(path)) as Record<string, unknown>;
    return JSON.stringify([main, module, exports])
      .replaceAll('"./', '"')
      .includes(`"${posix.basename(path)}/`);
  }
  if (!stats?.isFile() || !/\.[cm]?[jt]sx?$/.test(path)) return false;
  const isCompiled = path.endsWith('js') && existsSync(path.replace(/js$/, 'ts'));
  return isCompiled || hasGeneratedMark(readFileSync(path, 'utf8'));
}
