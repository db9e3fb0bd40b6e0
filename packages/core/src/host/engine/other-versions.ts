// Lets our copy of Vitest read a configuration that was written for another version.
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { globby } from 'globby';
import picomatch from 'picomatch';
import type { Plugin } from 'vite';
import type { UserWorkspaceConfig } from 'vitest/config';
import type { InlineConfig, TestProject, Vitest } from 'vitest/node';
import { isInstalled } from '../../shared/manifest.ts';
import { relativePath, slash, VITE_CONFIGS } from '../../shared/paths.ts';

const WORKSPACE_FILES = ['workspace', 'projects'].flatMap((name) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'].map((extension) => `vitest.${name}.${extension}`),
);
/** What Vitest left out by default before version 4. */
const FORMER_EXCLUDE = [
  '**/{node_modules,dist,cypress,.idea,.git,.cache,.output,.temp}/**',
  '**/{karma,rollup,webpack,vite,vitest,jest,ava,babel,nyc,cypress,tsup,build,eslint,prettier}.config.*',
];

const MAY_USE_FORMER_API = /\.(fn|mockImplementation(Once)?)[(<]|\b(timeout|retry|repeats|concurrent|skip|only):/;

type Definitions = NonNullable<InlineConfig['projects']>;
type Inline = UserWorkspaceConfig & { extends?: string | true };

/** A `test` block, with the options that Vitest 4 dropped and those that we leave in their place. */
type FormerConfig = Omit<InlineConfig, 'deps'> & {
  workspace?: string | Definitions;
  deps?: NonNullable<InlineConfig['server']>['deps'];
  environmentMatchGlobs?: [glob: string, environment: string][];
  testwrightEnvironments?: FormerConfig['environmentMatchGlobs'];
  testwrightWorkspace?: string;
  testwrightInBrowser?: boolean;
};

/** Gives `vitest/*` and Vitest's parts from the copy at `manifest`. Vitest itself does so only for `vitest`. */
export function resolveFromHost(manifest: string): Plugin {
  return {
    name: 'testwright:resolve-from-host',
    enforce: 'pre',
    async resolveId(id) {
      if (!/^@?vitest\//.test(id)) return undefined;
      const isOurs = id.startsWith('vitest/') || existsSync(join(dirname(manifest), '..', ...id.split('/', 2)));
      return isOurs ? this.resolve(id, slash(manifest)).catch(() => undefined) : undefined;
    },
  };
}

/** For tests that were written for Jest, or for Vitest before 4. */
export function acceptFormerApi(): Plugin {
  return {
    name: 'testwright:former-api',
    enforce: 'pre',
    async transform(code, id) {
      if (!/\.[cm]?[jt]sx?$/.test(id) || id.includes('/node_modules/') || !MAY_USE_FORMER_API.test(code))
        return undefined;
      return { code: (await import('./former-api.ts')).withoutFormerApi(id, code), map: null };
    },
  };
}

/** For the root configuration of a project on Vitest `major`. `workspace` is what its workspace file exports. */
export function translateConfig(major: number, root: string, workspace?: Workspace): Plugin {
  return {
    name: 'testwright:translate-config',
    config: {
      order: 'pre',
      async handler(config) {
        const test = (config.test ??= {}) as FormerConfig;
        // From version 5 on, an inline project inherits the root's options.
        if (major >= 5)
          test.projects = test.projects?.map((each) =>
            typeof each === 'object' && !(each instanceof Promise) ? { extends: true, ...each } : each,
          );
        if (major >= 4) return;
        const listed = test.projects ?? (Array.isArray(test.workspace) ? test.workspace : undefined);
        const candidates = typeof test.workspace === 'string' ? [test.workspace] : WORKSPACE_FILES;
        if (!listed) test.testwrightWorkspace = candidates.map((name) => resolve(root, name)).find(existsSync);
        if (listed) test.projects = await inlineProjects(listed, root);
        else if (workspace) test.projects = await inlineProjects(workspace.definitions, dirname(workspace.file));
        translateOptions(test);
      },
    },
  };
}

export interface Workspace {
  file: string;
  definitions: Definitions;
}

/** Reads the workspace file that `translateConfig` came across, which needs a running Vitest. */
export async function readWorkspace(vitest: Vitest): Promise<Workspace | undefined> {
  const file = (vitest.config as FormerConfig).testwrightWorkspace;
  if (file === undefined) return undefined;
  const definitions = await (await vitest.import<{ default: unknown }>(slash(file))).default;
  if (!Array.isArray(definitions)) throw new Error(`${file} must export an array of projects.`);
  return { file, definitions };
}

export function runsInBrowser({ config }: TestProject): boolean {
  return config.browser.enabled || (config as FormerConfig).testwrightInBrowser === true;
}

/** The environment of a test file that names none itself. A simulated DOM stands in for a browser. */
export function defaultEnvironmentOf(project: TestProject, path: string): string {
  if (runsInBrowser(project)) return ['jsdom', 'happy-dom'].find((name) => isInstalled(name, path)) ?? 'node';
  const { config } = project;
  const names = [path, relativePath(slash(config.root), path)];
  const rule = (config as FormerConfig).testwrightEnvironments?.find(([glob]) =>
    names.some((name) => picomatch.isMatch(name, glob)),
  );
  return rule?.[1] ?? config.environment;
}

function translateOptions(test: FormerConfig): void {
  test.exclude ??= FORMER_EXCLUDE;
  test.testwrightEnvironments = test.environmentMatchGlobs;
  test.testwrightInBrowser ||= test.browser?.enabled;
  const { inline, external } = test.deps ?? {};
  test.server = {
    ...test.server,
    deps: { ...(inline && { inline }), ...(external && { external }), ...test.server?.deps },
  };
  // Vitest 4 refuses these forms.
  delete test.browser;
  delete test.workspace;
}

/** Only an inline project takes a plugin from us, so each file or folder becomes one that extends its configuration. */
async function inlineProjects(definitions: Definitions, folder: string): Promise<Inline[]> {
  const patterns = definitions.filter((each) => typeof each === 'string').map((each) => each.replace('<rootDir>', '.'));
  const paths = await globby(patterns, {
    cwd: folder,
    absolute: true,
    onlyFiles: false,
    expandDirectories: false,
    ignore: ['**/node_modules/**'],
  });
  const onDisk = paths.sort().flatMap((path) => {
    if (!statSync(path).isDirectory())
      return /\.[cm]?[jt]s$/.test(path) ? [translated({ root: dirname(path), extends: path }, dirname(path))] : [];
    const file = VITE_CONFIGS.map((name) => join(path, name)).find(existsSync);
    return [translated({ root: path, extends: file }, path)];
  });
  const inline = definitions
    .filter((each) => typeof each !== 'string')
    .map(async (each) => {
      const project: Inline = await (typeof each === 'function' ? each({ command: 'serve', mode: 'test' }) : each);
      const base = typeof project.extends === 'string' ? resolve(folder, project.extends) : project.extends;
      return translated({ ...project, extends: base });
    });
  return [...(await Promise.all(inline)), ...onDisk];
}

/** A project in a `folder` of its own is named after that by default. */
function translated(project: Inline, folder?: string): Inline {
  const plugin: Plugin = {
    name: 'testwright:translate-project',
    config: {
      order: 'pre',
      handler(config) {
        const test = (config.test ??= {}) as FormerConfig;
        if (folder) test.name ||= packageNameIn(folder) ?? basename(folder);
        translateOptions(test);
      },
    },
  };
  return { ...project, plugins: [plugin, acceptFormerApi(), ...(project.plugins ?? [])] };
}

function packageNameIn(folder: string): string | undefined {
  const manifest = join(folder, 'package.json');
  return existsSync(manifest) ? (createRequire(manifest)(manifest) as { name?: string }).name : undefined;
}
