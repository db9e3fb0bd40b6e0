import { MOCK_HELPERS } from '../../shared/print/mock-helpers.ts';
import type { HelperName } from '../../shared/test-case.ts';

/** The declaration of each helper. `typed` gives its text in TypeScript, and nothing in JavaScript. */
const HELPERS: Record<HelperName, (typed: (text: string) => string) => string[]> = {
  ...MOCK_HELPERS,
  collect: (typed) => [
    `async function collect${typed('<T>')}(source${typed(': AsyncIterable<T>')})${typed(': Promise<T[]>')} {`,
    `const items${typed(': T[]')} = [];`,
    'for await (const item of source) items.push(item);',
    'return items;',
    '}',
  ],
  savedEnv: (typed) => [`const savedEnv = new Map${typed('<string, string | undefined>')}();`],
  stubEnv: (typed) => [
    `function stubEnv(name${typed(': string')}, value${typed(': string | undefined')})${typed(': void')} {`,
    'if (!savedEnv.has(name)) savedEnv.set(name, process.env[name]);',
    'if (value === undefined) Reflect.deleteProperty(process.env, name);',
    'else process.env[name] = value;',
    '}',
  ],
  unstubAllEnvs: (typed) => [
    `function unstubAllEnvs()${typed(': void')} {`,
    'savedEnv.forEach((value, name) => stubEnv(name, value));',
    'savedEnv.clear();',
    '}',
  ],
};

/** What stands for `vi.stubEnv` and `vi.unstubAllEnvs` under other runners. */
export const VARIABLE_HELPERS: HelperName[] = ['savedEnv', 'stubEnv', 'unstubAllEnvs'];

export const HELPER_NAMES = Object.keys(HELPERS) as HelperName[];

export function printHelper(name: HelperName, isTyped: boolean): string {
  return HELPERS[name]((text) => (isTyped ? text : '')).join('\n');
}
