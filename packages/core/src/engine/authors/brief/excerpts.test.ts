import { expect, test } from 'vitest';
import { parse } from '../../../shared/syntax/nodes.ts';
import { componentExcerptOf, excerptOf, type Detail } from './excerpts.ts';
import { holderAt } from './holders.ts';
import type { NumberedMutant } from './mutant-notes.ts';
import { clustersOf, type ModelTarget } from './targets.ts';

const SOURCE = `// Licence
import { round } from 'numbers';
import { unused } from 'other';

export function unrelated() {}

export class Cart {
  #items: number[] = [];

  /**
   * Sums the prices.
   * @returns the sum
   */
  total(least: number) {
    const sum = round(this.#items);

    return sum > least ? sum : least;
  }

  /** Not shown. */
  add(price: number) {
    if (price < 0) throw new RangeError('A price cannot be negative');
    this.#items.push(price);
  }

  clear() {}
  #hidden() {}
}
`;

function excerpt(text: string, details: Record<string, Detail>, changes: [string, string, string][], radius?: number) {
  const file = parse('cart.ts', text);
  const at = (code: string) => ({ start: text.indexOf(code), end: text.indexOf(code) + code.length });
  const mutants = changes.map(([context, original, replacement], index) => {
    const start = at(context).start + context.lastIndexOf(original);
    return { start, end: start + original.length, replacement, number: index + 1, isCovered: true } as NumberedMutant;
  });
  const holders = Object.entries(details).map(([code, detail]) => [holderAt(file, at(code)), detail] as const);
  return excerptOf(file, new Map(holders), mutants, radius);
}

test.each(['\n', '\r\n'])('an excerpt has the chosen members, and each mutant under its line, with %j', (ending) => {
  const changes: [string, string, string][] = [
    ['sum > least', 'sum > least', 'true'],
    ['sum > least', 'sum > least', 'sum >= least'],
    [': least;', 'least', '0'],
  ];
  expect(excerpt(SOURCE.replaceAll('\n', ending), { 'total(': 'focus', 'add(': 'signature' }, changes)).toBe(
    `import { round } from 'numbers';
export class Cart {
  /** Sums the prices. */
  total(least: number) {
    const sum = round(this.#items);
    return sum > least ? sum : least;
//# \`sum > least\` → #1 \`true\` #2 \`sum >= least\`; \`least\` (no. 2 in the line) → #3 \`0\`
  }
  add(price: number) { … }
// also: clear
}`,
  );
});

test('a function that is too long keeps the lines near its mutants, even inside a module wrapper', () => {
  const text = `(function () {\nfunction a() {}\nfunction b() {\n${'  x(); // far\n'.repeat(50)}  near();\n  y(1);\n}\n})();`;
  expect(excerpt(text, { 'near()': 'focus' }, [['y(1)', '1', '2']], 1)).toBe(
    '(function () {\nfunction b() {\n…\n  near();\n  y(1);\n//# `1` → #1 `2`\n}\n})();',
  );
});

test('a single-file component is shown with its markup, less its styles and its ignored code', () => {
  const script = 'const n = 1;\n// testwright-ignore\nconst hidden = 2;';
  const text = `<script>\n${script}\n</script>\n<p>{n}</p>\n<style>\np {}\n</style>\n`;
  const file = parse('a.ts', `${' '.repeat(8)}\n${script}`);
  const mutant = {
    start: text.indexOf('1'),
    end: text.indexOf('1') + 1,
    replacement: '0',
    number: 1,
    isCovered: false,
  };
  expect(componentExcerptOf(text, file, [mutant as NumberedMutant])).toBe(
    '<script>\nconst n = 1;\n//#! `1` → #1 `0`\n</script>\n<p>{n}</p>',
  );
});

test('clusters keep neighbours together, and part only a function that is too large', () => {
  const targets = [3, 4, 25, 2].map(
    (count, index) => ({ name: `f${index}`, aims: Array(count).fill({}) }) as ModelTarget,
  );
  const clusters = clustersOf(targets, 15).map((cluster) =>
    cluster.map(({ name, aims }) => `${name}:${aims.length}`).join(' '),
  );
  expect(clusters).toEqual(['f0:3 f1:4', 'f2:13', 'f2:12', 'f3:2']);
});
