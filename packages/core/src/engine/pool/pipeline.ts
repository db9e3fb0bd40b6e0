import type { DevEnvironment } from 'vite';
import type { TestProject } from 'vitest/node';
import { transformModule, type ModuleOverrides } from '../../host/engine/module-server.ts';
import { formatOf } from '../../shared/component-files.ts';
import { isFormer, unmarked } from '../../shared/former-version.ts';
import { PROBE, PROBE_REGISTRY } from '../../shared/mutation-plan.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import type { View } from '../../shared/views.ts';
import { instrument, type Instrumented } from '../mutation/instrument/instrument.ts';
import type { Sources } from '../mutation/instrument/sources.ts';
import { isMaskable } from '../project/masked-files.ts';
import { transformFormer } from './former-imports.ts';

const MISSING_MODULE = `throw new Error('It imports a git-ignored file, which a fresh clone lacks.');`;

export interface ServeOptions {
  project: TestProject;
  isInstrumented: boolean;
  view?: View;
  /** Text to serve in place of what is, or is not, on disk. */
  overlay(): ReadonlyMap<string, string>;
}

/** Serves modules to workers through the project's own Vite pipeline. Mutants exist only in what it hands out. */
export class Pipeline {
  readonly #sources: Sources;
  readonly #transformed = new WeakMap<object, Map<DevEnvironment, Promise<string>>>();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  modulesFor({ project, isInstrumented, view = 'standIn', overlay }: ServeOptions): ModuleOverrides {
    const { masked } = this.#sources;
    return {
      forRequire: masked?.forRequire(view),
      isVirtual: (path) => overlay().has(path),
      codeOf: (path, environment) => {
        if (overlay().has(path)) return this.#overlaid(project, environment, path, overlay(), isInstrumented);
        if (isInstrumented && this.#sources.has(path)) return this.#instrumented(project, environment, path, view);
        // A plugin's virtual module has no file.
        if (view === 'real' || path.includes('\0') || !masked?.differs(path)) return undefined;
        // Only code and JSON can be given stand-ins.
        if (!isMaskable(path)) return Promise.resolve(MISSING_MODULE);
        return transformModule(project, environment, path, masked.read(path, view) ?? '');
      },
      revise: (code, id = '') => {
        if (view === 'real' || !masked || id.includes('/node_modules/')) return code;
        // A query, such as `?raw`, gives a file's text without `codeOf`.
        const [path, query] = id.split('?');
        return query !== undefined && masked.isIgnored(path!) ? MISSING_MODULE : masked.maskValues(code, view);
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
    const isCurrent = isSource && this.#sources.textOf(real) === text;
    if (!isFormer(path))
      return isCurrent
        ? this.#instrumented(project, environment, path)
        : transformModule(project, environment, path, text);
    const module = isCurrent
      ? this.#sources.instrumented(real)
      : isSource
        ? instrument(parse(real, text), this.#sources.tracedIn(path))
        : undefined;
    const code = await transformFormer(environment, overlay, path, module?.code ?? text, (redirected) =>
      transformModule(project, environment, path, redirected),
    );
    return module ? withProbe(path, module, code) : code;
  }

  #instrumented(project: TestProject, environment: DevEnvironment, path: string, view?: View): Promise<string> {
    const module = this.#sources.instrumented(path, view);
    const perEnvironment = this.#transformed.get(module) ?? new Map<DevEnvironment, Promise<string>>();
    this.#transformed.set(module, perEnvironment);
    if (!perEnvironment.has(environment)) {
      perEnvironment.set(
        environment,
        transformModule(project, environment, path, module.code).then((code) => withProbe(path, module, code)),
      );
    }
    return perEnvironment.get(environment)!;
  }
}

/** The probe comes ahead of the hoisted imports, since an import cycle can call a function before its module's body has run. */
function withProbe(path: string, { plan }: Instrumented, compiled: string): string {
  const code = formatOf(path)?.unbind?.(compiled, PROBE) ?? compiled;
  return `const ${PROBE}=${PROBE_REGISTRY}(${JSON.stringify(path)},${plan.mutants.length},${plan.branches.length});${code}`;
}
