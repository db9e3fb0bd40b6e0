import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { DevEnvironment } from 'vite';
import type { TestProject } from 'vitest/node';
import type { VitestHost } from '../../host/engine/vitest-host.ts';
import { isFormer, unmarked } from '../../shared/former-version.ts';
import { PROBE, PROBE_REGISTRY } from '../../shared/mutation-plan.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { instrument, type Instrumented } from '../mutation/instrument/instrument.ts';
import type { Sources } from '../mutation/instrument/sources.ts';
import { transformFormer } from './former-imports.ts';

/** Vitest loads a project's own test environment in this one, before any probe exists. */
const LOADER_ENVIRONMENT = '__vitest__';

type Methods = Record<string, (...args: never[]) => unknown>;
interface Fetched {
  code?: string;
  file?: string | null;
  id?: string;
  cached?: boolean;
  tmp?: string;
}

export interface ServeOptions {
  project: TestProject;
  isInstrumented: boolean;
  /** Text to serve in place of what is, or is not, on disk. */
  overlay(): ReadonlyMap<string, string>;
  /** Modules of this package, which the worker must import as they are. */
  native: ReadonlyMap<string, string>;
}

/** Serves modules to workers through the project's own Vite pipeline. Mutants exist only in what it hands out. */
export class Pipeline {
  readonly #host: VitestHost;
  readonly #sources: Sources;
  readonly #transformed = new WeakMap<object, Map<DevEnvironment, Promise<string>>>();

  constructor(host: VitestHost, sources: Sources) {
    this.#host = host;
    this.#sources = sources;
  }

  /** Vitest's own handlers for a worker's calls, with module requests redirected. */
  methodsFor({ project, isInstrumented, overlay, native }: ServeOptions): Methods {
    const vitest = this.#host.node.createMethodsRPC(project);
    const isOwn = (id: string): boolean => overlay().has(id) || native.has(id);
    const ignore = (): void => {};
    return {
      ...(vitest as unknown as Methods),
      onUnhandledError: ignore,
      onTaskArtifactRecord: (_: string, artifact: unknown) => artifact,
      prewarmModuleGraph: ignore,
      fetchWarmModules: () => ({}),
      resolve: (id: string, importer: string | undefined, name: string) =>
        isOwn(id) ? { id, file: id, url: id } : vitest.resolve(id, importer, name),
      fetch: async (url: string, importer: string | undefined, name: string, options?: object) => {
        if (native.has(url)) return { externalize: native.get(url), type: 'module' };
        const environment = project.vite.environments[name]!;
        const texts = overlay();
        const path = [url, url.replace(/^\/@fs/, ''), posix.join(project.config.root, url)].find((each) =>
          texts.has(each),
        );
        if (path !== undefined) {
          const code = await this.#overlaid(project, environment, path, texts, isInstrumented);
          return { code, file: path, id: path, url, invalidate: false };
        }
        const plain = inMemory((await vitest.fetch(url, importer, name, { ...options, cached: false })) as Fetched);
        if (plain.code === undefined) return plain;
        const isSource =
          isInstrumented && name !== LOADER_ENVIRONMENT && plain.id === plain.file && this.#sources.has(plain.id!);
        const code = isSource
          ? await this.#instrumented(project, environment, plain.id!)
          : withoutSourceMap(plain.code);
        return { ...plain, code, invalidate: false };
      },
    };
  }

  /** A file of the overlay. Only the former version of a source, or the text that `Sources` holds, gets mutants. */
  async #overlaid(
    project: TestProject,
    environment: DevEnvironment,
    path: string,
    overlay: ReadonlyMap<string, string>,
    isInstrumented: boolean,
  ): Promise<string> {
    const text = overlay.get(path)!;
    const real = unmarked(path);
    const isSource = isInstrumented && this.#sources.has(real);
    const isCurrent = isSource && this.#sources.parsed(real).text === text;
    if (!isFormer(path))
      return isCurrent
        ? this.#instrumented(project, environment, path)
        : this.#transform(project, environment, path, text);
    const module = isCurrent ? this.#sources.instrumented(real) : isSource ? instrument(parse(real, text)) : undefined;
    const code = await transformFormer(environment, overlay, path, module?.code ?? text, (redirected) =>
      this.#transform(project, environment, path, redirected),
    );
    return module ? withProbe(path, module, code) : code;
  }

  #instrumented(project: TestProject, environment: DevEnvironment, path: string): Promise<string> {
    const module = this.#sources.instrumented(path);
    const perEnvironment = this.#transformed.get(module) ?? new Map<DevEnvironment, Promise<string>>();
    this.#transformed.set(module, perEnvironment);
    if (!perEnvironment.has(environment)) {
      perEnvironment.set(
        environment,
        this.#transform(project, environment, path, module.code).then((code) => withProbe(path, module, code)),
      );
    }
    return perEnvironment.get(environment)!;
  }

  async #transform(project: TestProject, environment: DevEnvironment, path: string, text: string): Promise<string> {
    await environment.moduleGraph.ensureEntryFromUrl(path).catch(() => {});
    const options = path.endsWith('.json') ? { moduleType: 'json' as const } : undefined;
    const { code } = await environment.pluginContainer.transform(text.replace(/^\uFEFF?#!.*/, ''), path, options);
    return (await project.vite.ssrTransform(code, { mappings: '' }, path, text))!.code;
  }
}

/** With Vitest's disk cache on, a module comes as the name of a file. */
function inMemory(fetched: Fetched): Fetched {
  const { cached: _, tmp, ...rest } = fetched;
  return tmp ? { ...rest, code: readFileSync(tmp, 'utf8') } : fetched;
}

/** The probe comes ahead of the hoisted imports, since an import cycle can call a function before its module's body has run. */
function withProbe(path: string, { plan }: Instrumented, code: string): string {
  return `const ${PROBE}=${PROBE_REGISTRY}(${JSON.stringify(path)},${plan.mutants.length},${plan.branches.length});${code}`;
}

/** Nobody reads a worker's stack traces, and a module is compiled again for every fresh load. */
function withoutSourceMap(code: string): string {
  const start = code.lastIndexOf('\n//# sourceMappingURL=data:');
  return start === -1 ? code : code.slice(0, start);
}
