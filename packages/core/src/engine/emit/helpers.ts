import type { HelperName } from '../../shared/test-case.ts';

/** The declaration of each helper. `typed` gives its text in TypeScript, and nothing in JavaScript. */
const HELPERS: Record<HelperName, (typed: (text: string) => string) => string[]> = {
  collect: (typed) => [
    `async function collect${typed('<T>')}(source${typed(': AsyncIterable<T>')})${typed(': Promise<T[]>')} {`,
    `const items${typed(': T[]')} = [];`,
    'for await (const item of source) items.push(item);',
    'return items;',
    '}',
  ],
};

export const HELPER_NAMES = Object.keys(HELPERS) as HelperName[];

export function printHelper(name: HelperName, isTyped: boolean): string {
  return HELPERS[name]((text) => (isTyped ? text : '')).join('\n');
}
