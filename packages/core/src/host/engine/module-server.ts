import { readFileSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DevEnvironment } from 'vite';
import type { TestProject } from 'vitest/node';
import { slash } from '../../shared/paths.ts';
import type { RequireStandIns } from '../../shared/views.ts';
import type { VitestHost } from './vitest-host.ts';
import { importsVitest } from './vitest-importers.ts';

/** Vitest loads a project's own test environment in this one, before the runner exists. */
const LOADER_ENVIRONMENT = '__vitest__';

type Methods = Record<string, (...args: never[]) => unknown>;
interface Fetched {
  code?: string;
  file?: string | null;
  id?: string;
  externalize?: string;
  cached?: boolean;
  tmp?: string;
}

/** What a worker gets in place of the files on disk. The code is that of `transformModule`. */
export interface ModuleOverrides {
  /** The file is served by `codeOf`, whether or not it exists. */
  isVirtual(path: string): boolean;
  /** For a file on disk, nothing leaves it as it is. */
  codeOf(path: string, environment: DevEnvironment): Promise<string> | undefined;
  /** Has the last word on a module's code, or on a part of the config. */
  revise(code: string, id?: string): string;
  forRequire?: RequireStandIns;
}

/** Vitest's own handlers for a worker's calls, with module requests redirected. `native` maps paths to URLs that Node imports. */
export function workerMethods(
  host: VitestHost,
  project: TestProject,
  overrides: ModuleOverrides,
  native: ReadonlyMap<string, string>,
): Methods {
  const vitest = host.node.createMethodsRPC(project);
  const hostPackages = slash(join(host.node.distDir, '../../'));
  const ignore = (): void => {};
  return {
    ...(vitest as unknown as Methods),
    onUnhandledError: ignore,
    onTaskArtifactRecord: (_: string, artifact: unknown) => artifact,
    prewarmModuleGraph: ignore,
    fetchWarmModules: () => ({}),
    resolve: (id: string, importer: string | undefined, name: string) =>
      overrides.isVirtual(id) || native.has(id) ? { id, file: id, url: id } : vitest.resolve(id, importer, name),
    fetch: async (url: string, importer: string | undefined, name: string, options?: object) => {
      if (native.has(url)) return { externalize: native.get(url), type: 'module' };
      const environment = project.vite.environments[name]!;
      const path = pathsFor(url, project.config.root).find(overrides.isVirtual);
      if (path !== undefined)
        return {
          code: overrides.revise((await overrides.codeOf(path, environment))!, path),
          file: path,
          id: path,
          url,
          invalidate: false,
        };
      const plain = inMemory((await vitest.fetch(url, importer, name, { ...options, cached: false })) as Fetched);
      const external = host.isProjectsOwn ? undefined : fileOf(plain.externalize);
      // Node would give this package the project's Vitest, which knows nothing of the running test.
      if (external && !external.startsWith(hostPackages) && importsVitest(external)) {
        const code = await transformModule(project, environment, external, readFileSync(external, 'utf8'));
        return { code, file: external, id: external, url, invalidate: false };
      }
      if (plain.code === undefined) return plain;
      const isPlainFile = name !== LOADER_ENVIRONMENT && plain.id === plain.file;
      const code = (isPlainFile && overrides.codeOf(plain.id!, environment)) || withoutSourceMap(plain.code);
      return { ...plain, code: overrides.revise(await code, plain.id), invalidate: false };
    },
  };
}

/** Puts text through the project's plugins, and gives code that a worker can evaluate as the module at `path`. */
export async function transformModule(
  project: TestProject,
  environment: DevEnvironment,
  path: string,
  text: string,
): Promise<string> {
  await environment.moduleGraph.ensureEntryFromUrl(path).catch(() => {});
  const options = path.endsWith('.json') ? { moduleType: 'json' as const } : undefined;
  const { code } = await environment.pluginContainer.transform(text.replace(/^\uFEFF?#!.*/, ''), path, options);
  return (await project.vite.ssrTransform(code, { mappings: '' }, path, text))!.code;
}

/** The files that Vitest may mean by a URL. On Windows, it asks for one that is not on disk as `/@id/C:/...`. */
export function pathsFor(url: string, root: string): string[] {
  return [url.replace(/^(\/@(fs|id))?\/(?=\w:\/)|^\/@fs(?=\/)/, ''), posix.join(root, url)];
}

function fileOf(id = ''): string | undefined {
  return id.startsWith('file:') ? slash(fileURLToPath(id)) : isAbsolute(id) ? slash(id) : undefined;
}

/** With Vitest's disk cache on, a module comes as the name of a file. */
function inMemory(fetched: Fetched): Fetched {
  const { cached: _, tmp, ...rest } = fetched;
  return tmp ? { ...rest, code: readFileSync(tmp, 'utf8') } : fetched;
}

/** Nobody reads a worker's stack traces, and a module is compiled again for every fresh load. */
function withoutSourceMap(code: string): string {
  const start = code.lastIndexOf('\n//# sourceMappingURL=data:');
  return start === -1 ? code : code.slice(0, start);
}
