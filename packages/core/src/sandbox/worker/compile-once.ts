import vm from 'node:vm';

/** How Vitest begins the function that it wraps a module in. */
const MODULE_WRAPPER = "'use strict';async (";

/** A module is loaded again for each fresh state. Reusing its compiled function keeps what the optimiser has learnt. */
export function compileModulesOnce(): void {
  const { runInThisContext } = vm;
  const compiled = new Map<string | undefined, { code: string; wrapper: unknown }>();
  vm.runInThisContext = (code, options) => {
    if (!code.startsWith(MODULE_WRAPPER) || typeof options !== 'object') return runInThisContext(code, options);
    if (compiled.get(options.filename)?.code !== code)
      compiled.set(options.filename, { code, wrapper: runInThisContext(code, options) });
    return compiled.get(options.filename)!.wrapper;
  };
}
