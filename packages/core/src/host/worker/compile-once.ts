import vm from 'node:vm';

/** How Vitest begins the function that it wraps a module in. */
const MODULE_WRAPPER = "'use strict';async (";

const compiled = new Map<string | undefined, { code: string; wrapper: unknown }>();

/** Whether some module that came through Vite has a match in its code. */
export function isInCompiledCode(pattern: RegExp): boolean {
  return [...compiled.values()].some(({ code }) => pattern.test(code));
}

/** The code of a module that came through Vite, as it last ran. */
export function compiledCodeOf(path: string): string | undefined {
  return compiled.get(path)?.code;
}

/** A module is loaded again for each fresh state. Reusing its compiled function keeps what the optimiser has learnt. */
export function compileModulesOnce(): void {
  const { runInThisContext } = vm;
  vm.runInThisContext = (code, options) => {
    if (!code.startsWith(MODULE_WRAPPER) || typeof options !== 'object') return runInThisContext(code, options);
    if (compiled.get(options.filename)?.code !== code)
      compiled.set(options.filename, { code, wrapper: runInThisContext(code, options) });
    return compiled.get(options.filename)!.wrapper;
  };
}
