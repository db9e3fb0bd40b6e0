// Runs in the user's build before anything else of ours is loaded, so it uses Node's own modules alone.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { COMPONENT_FILE } from '../component-files.ts';
import { hashOf } from '../files.ts';
import { bundledFile } from '../package.ts';
import { ancestorsOf, isWithin, slash, workspaceRootOf } from '../paths.ts';

/** The copy that Vite 5 writes beside a config file while it loads it does not count. */
export const CODE_FILE = new RegExp(String.raw`(?<!\.timestamp-\d+-\w+)\.[cm]?[jt]sx?$|${COMPONENT_FILE.source}`);
export const CONFIG_FILE =
  /^(\.env($|\.)|\.gitignore$|\.(es|ox)lintrc|biome\.json|(eslint|jest)\.config\.|\.testwrightrc|testwright\.config\.|(package|project)\.json$|[jt]sconfig.*\.json$)/;
export const OWN_CONFIG_FILE = /\/(\.testwrightrc|testwright\.config\.)[^/]*$/;
const LOCKFILE = /^(package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lock)$/;
/** Every build rewrites these, and not every project ignores them. */
export const OUTPUT_FOLDERS = ['dist', 'build', 'out', 'coverage'];

/** The config files and lockfiles in `root` and in the folders between it and its workspace. */
export function configFilesAround(root: string): string[] {
  const workspaceRoot = workspaceRootOf(root);
  return ancestorsOf(root)
    .map(slash)
    .filter((folder) => isWithin(workspaceRoot, folder))
    .flatMap((folder) =>
      readdirSync(folder, { withFileTypes: true })
        .filter((entry) => !entry.isDirectory() && (CONFIG_FILE.test(entry.name) || LOCKFILE.test(entry.name)))
        .map(({ name }) => `${folder}/${name}`),
    );
}

/** Where package managers note what is installed, which may lag behind the lockfile. */
export function installRecordsIn(workspaceRoot: string): string[] {
  return ['.package-lock.json', '.pnpm/lock.yaml', '.yarn-state.yml', '.yarn-integrity'].map(
    (name) => `${workspaceRoot}/node_modules/${name}`,
  );
}

/** Every file of a project that could be a source, a test or a config, less the ignored files and folders. */
export function survey(root: string, isIgnored: (path: string) => boolean): string[] {
  const outputs = OUTPUT_FOLDERS.map((name) => `${root}/${name}`);
  const filesIn = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const { name } = entry;
      const path = `${folder}/${name}`;
      if (!entry.isDirectory() && CONFIG_FILE.test(name)) return [path];
      if (name.startsWith('.') || name === 'node_modules' || outputs.includes(path)) return [];
      if (entry.isDirectory()) return isIgnored(path) ? [] : filesIn(path);
      return CODE_FILE.test(name) && !isIgnored(path) ? [path] : [];
    });
  return [...new Set([...configFilesAround(root), ...filesIn(root)])];
}

/** The environment variables that config files may read. */
export function variablesNamedIn(texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => text.match(/\b[A-Z][A-Z\d_]+\b|(?<=\benv\.)\w+/g) ?? []))];
}

/** Changes with any of the files or variables, with Node and with this package. It reads no file's text. */
export function digestOf(files: string[], variables: string[], env: NodeJS.ProcessEnv, more: unknown): string {
  const stamps = files.map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return [path, stats?.mtimeMs, stats?.ctimeMs, stats?.size, stats?.ino];
  });
  const values = variables.map((name) => env[name]);
  // Chunk names carry a hash of their content, so the listing identifies this build.
  const build = readdirSync(dirname(fileURLToPath(bundledFile('engine'))));
  return hashOf(JSON.stringify([build, process.version, stamps, values, more]));
}

/** Changes with any `.env` file around the project. */
export function envFilesStampOf(root: string): string {
  const files = configFilesAround(root).filter((path) => basename(path).startsWith('.env'));
  return digestOf(files, [], {}, undefined);
}
