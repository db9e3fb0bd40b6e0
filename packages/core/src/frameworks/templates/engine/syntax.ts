import type { ScenarioTest } from '../../../engine/authors/scenarios/printer.ts';
import type { LibrarySyntax } from '../../dom/engine/syntax.ts';

/** Awaits pending promises and lazy imports by real timers, so it also works under a fake clock. */
export const SETTLE = 'await vi.dynamicImportSettled();';

/** How a test acts and waits where the framework updates the screen in a microtask. */
export const WAITING: Pick<LibrarySyntax, 'act' | 'settle'> = {
  act: (_, code) => `${code};\n${SETTLE.slice(0, -1)}`,
  settle: (_, code) => (code ? `${code};\n${SETTLE}` : SETTLE),
};

/** Code for a value that has only some members of its type. `isChecked`: the compiler checks JavaScript. */
export function asPartial(code: string, isTyped: boolean, isChecked = false): string {
  return isTyped ? `${code} as never` : isChecked ? `/** @type {any} */ (${code})` : code;
}

/** A test with these statements before its own. */
export function after(setUp: string[], test: ScenarioTest): ScenarioTest {
  const act = [...setUp, ...test.act];
  return { ...test, act, isAsync: test.isAsync || [...act, ...test.assertions].some((line) => /\bawait /.test(line)) };
}
