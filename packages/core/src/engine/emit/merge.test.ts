import fc from 'fast-check';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { casesOf } from '../../commands/update/cases.ts';
import { rewritten } from '../../commands/update/rewrite.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { NO_STEPS, type TestCase } from '../../shared/test-case.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import { vitestDialect } from './dialect.ts';
import type { Format } from './formatter.ts';
import { withTests } from './merge.ts';
import { Skeleton } from './skeleton.ts';

const TEST_FILE = '/shop/cart.test.ts';
const SEEDED = { seed: 1, numRuns: 40 };
const prettier: Format = (code) => format(code, { parser: 'babel-ts' });

const handWritten = fc
  .record({
    start: fc.constantFrom('', '\uFEFF', '// A licence.\n', '// @vitest-environment node\n\n'),
    imports: fc.subarray([
      "import { expect, it } from 'vitest' // why",
      "import type { Cart } from './cart';",
      "import {\n  total,\n} from './cart';",
    ]),
    rest: fc.subarray(["describe('add', () => { it('is mine', () => {}) })", 'const text = `});\n`', '// The end.']),
    eol: fc.constantFrom('\n', '\r\n'),
    end: fc.constantFrom('', '\n'),
  })
  .map(({ start, imports, rest, eol, end }) => (start + [...imports, ...rest].join('\n') + end).replaceAll('\n', eol));
const batch = fc.array(fc.constantFrom(['add'], ['total'], ['Cart', 'add']), { minLength: 1, maxLength: 3 });

/** Merges one test for each of `places`, named from `label`. */
async function merged(existing: string, places: string[][], label: string): Promise<string> {
  const skeleton = new Skeleton({
    source: '/shop/cart.ts',
    testFile: TEST_FILE,
    existing,
    profile: {} as WorkerProfile,
    dialect: vitestDialect(false),
    style: { testFunction: 'it', extension: 'none' },
    mockTargets: [],
    alwaysMocks: false,
  });
  const tests = places.map((titles, index): TestCase => {
    const callee = skeleton.nameOf({ from: '/shop/cart.ts', name: titles.at(-1)!, local: titles.at(-1)! });
    return {
      ...NO_STEPS,
      titles,
      name: `${label} ${index}`,
      assertions: [`expect(${callee}()).toBe(${index});`],
      needsMocks: false,
    };
  });
  return withTests(existing, tests, skeleton, prettier);
}

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const character of whole) if (character === part[at]) at++;
  return at === part.length;
}

test('merging only adds text, and puts each test once in its own block', async () => {
  await fc.assert(
    fc.asyncProperty(handWritten, batch, batch, async (original, first, second) => {
      const once = await merged(original, first, 'first');
      const twice = await merged(once, second, 'second');
      const file = parse(TEST_FILE, twice);

      expect(syntaxErrorOf(file)).toBeUndefined();
      expect([isSubsequence(original, once), isSubsequence(once, twice)]).toEqual([true, true]);
      expect(twice.lastIndexOf('\uFEFF')).toBe(original.lastIndexOf('\uFEFF'));
      expect(
        casesOf(file)
          .map(({ titles, name }) => `${titles} ${name}`)
          .sort(),
      ).toEqual(
        [
          ...first.map((titles, index) => `${titles} first ${index}`),
          ...second.map((titles, index) => `${titles} second ${index}`),
        ].sort(),
      );
      expect(twice.match(/\bexpect\b(?!\()/g)).toHaveLength(1);
      if (original.includes('\r\n')) expect(twice).not.toMatch(/(?<!\r)\n/);
    }),
    { ...SEEDED, examples: [['\uFEFF', [['add']], [['total']]]] },
  );
});

test('merging no tests changes nothing', async () => {
  await fc.assert(
    fc.asyncProperty(handWritten, batch, async (original, places) => {
      const once = await merged(original, places, 'first');
      expect(await merged(once, [], 'second')).toBe(once);
    }),
    SEEDED,
  );
});

test('pruning every generated test keeps every hand-written statement and comment', async () => {
  await fc.assert(
    fc.asyncProperty(handWritten, batch, async (original, places) => {
      const file = parse(TEST_FILE, await merged(original, places, 'first'));
      const pruned = (await rewritten(file, new Map(), casesOf(file), prettier))!;

      expect(pruned).not.toContain('Testwright');
      expect(syntaxErrorOf(parse(TEST_FILE, pruned))).toBeUndefined();
      for (const line of original.split(/\r?\n|\uFEFF/).filter((each) => !/import|from|total/.test(each)))
        expect(pruned).toContain(line);
    }),
    SEEDED,
  );
});

test('a formatted import that outgrows its line is wrapped', async () => {
  const existing = "import { aRatherLongNameForAFunction, anotherRatherLongName } from './cart';\n".replaceAll(
    "'",
    '"',
  );
  const text = await merged(existing, [['addToCart']], 'first');
  expect(text).toBe(await prettier(text));
});
