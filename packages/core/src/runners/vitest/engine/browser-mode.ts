// A project in browser mode is worked on in Node, and its browser has the last word. If that does not start, it gets
// tests only for code that cannot tell the two apart.
import { isBuiltin } from 'node:module';
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { ts } from 'ts-morph';
import type { Dialect } from '../../../engine/emit/dialect.ts';
import type { ObstacleRequest } from '../../../engine/seams/test-runner.ts';
import { gistOf } from '../../../shared/errors.ts';
import type { Problem } from '../../../shared/reports/generate.ts';
import { freeNamesIn } from '../../../shared/syntax/names.ts';
import type { FinalRequest, FinalRun } from './final-run.ts';

/** Globals that only one of the two has, or through which code looks for such. */
const HOST_GLOBAL =
  /^(window|self|globalThis|global|document|navigator|location|history|screen|(local|session)Storage|indexedDB|caches|fetch|matchMedia|getComputedStyle|customElements|(request|cancel)(AnimationFrame|IdleCallback)|alert|confirm|prompt|Image|Audio|FileReader|DOMParser|XMLHttpRequest|WebSocket|Worker|(Mutation|Resize|Intersection)Observer|HTML\w*Element|process|Buffer|require|setImmediate|__(dir|file)name)$/;
const RENDERER = /^(p?react|react-dom|vue|svelte|solid-js|lit)(\/|$)/;
/** What a test can do only in Node, or does differently in a browser. */
const NODE_ONLY = /\bvi\.(mock|resetModules|stubEnv)\b(?=\()|\bprocess\.\w+/;

const EMPTY_TEST = "import { it } from 'vitest';\nit('starts', () => {});\n";

/** Why an empty test does not pass in the project's browser, if it does not. */
export async function faultOfBrowser(
  run: FinalRun,
  request: Omit<FinalRequest, 'text' | 'signal'>,
): Promise<string | undefined> {
  const [fault] = await run.verify({ ...request, text: EMPTY_TEST, signal: new AbortController().signal });
  if (fault) await run.close();
  // It tends to name the place where the browser should be.
  return fault && request.secrets.redact(gistOf(fault.message)).replaceAll(homedir() + sep, `~${sep}`);
}

export async function obstacleWithoutBrowser(
  { source, loadedBy }: ObstacleRequest,
  fault: string,
): Promise<Problem | undefined> {
  if (!(await loadedBy([source])).some(({ path, text }) => hostUseIn(path, text))) return undefined;
  return {
    code: 'NEEDS_BROWSER',
    reason: `Its tests must be proven in Vitest's browser mode, and the browser did not start: ${fault}`,
    next: 'Install the browser, so that `vitest run --browser.headless` works.',
  };
}

/** The first thing in a module that may behave otherwise in a browser than in Node. */
export function hostUseIn(path: string, text: string): string | undefined {
  if (!/\.[cm]?[jt]sx?$/.test(path)) return undefined;
  // Types are gone once it is compiled, and JSX has become an import.
  const compilerOptions = { jsx: ts.JsxEmit.ReactJSX, module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ESNext };
  const code = ts.transpileModule(text, { fileName: path, compilerOptions }).outputText;
  const specifiers = ts.preProcessFile(code).importedFiles.map(({ fileName }) => fileName);
  return (
    specifiers.find((name) => isBuiltin(name) || RENDERER.test(name))?.split('/')[0] ??
    [...freeNamesIn('compiled.js', code)].find((name) => HOST_GLOBAL.test(name))
  );
}

export function forBrowser(dialect: Dialect): Dialect {
  return {
    ...dialect,
    translate(code, mocks) {
      const translation = dialect.translate(code, mocks);
      const feature = NODE_ONLY.exec(code)?.[0];
      return { ...translation, lacks: translation.lacks ?? (feature && `${feature} in browser mode`) };
    },
  };
}
