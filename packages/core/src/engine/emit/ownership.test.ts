import fc from 'fast-check';
import { format, type Options } from 'prettier';
import { expect, test } from 'vitest';
import { casesOf } from '../../commands/update/cases.ts';
import { commentLosersAmong, rewritten } from '../../commands/update/rewrite.ts';
import { keysOf, withoutDrafts } from '../../commands/watch/parts.ts';
import { headerFor } from '../../shared/marks.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { NO_STEPS } from '../../shared/test-case.ts';
import type { WorkerProfile } from '../pool/sandbox.ts';
import { vitestDialect } from './dialect.ts';
import { withTests } from './merge.ts';
import { flatten, handWrittenPartOf, hasHandWrittenTests, holdsTests, partsOf, withMarks } from './ownership.ts';
import { Skeleton } from './skeleton.ts';

const PATH = '/shop/ship.gen.test.tsx';
const UNMARKED = `${headerFor('ship.ts')}
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Cart, ship } from './ship';

const rateMock = vi.hoisted(() => vi.fn());
vi.mock('./rates', () => ({ rate: rateMock }));

describe('ship', () => {
  afterEach(() => {
    vi.resetAllMocks();
  });

  it('returns 111 for "it\\'s"', () => {
    const order = { 'gift-wrap': true, total: 0.50, mask: 0xab, pick: (a: 'one' | 'two') => a, at: new Date() };

    expect(ship(order, \`a \${1}\`, /a/ig, <b title="x">one {1} two</b>)).toBe(111);
  });

  it.each([
    { total: 1, expected: 111 },
    { total: 2, expected: 111 },
  ])('returns $expected for $total', ({ total, expected }) => {
    expect(ship(total)).toBe(expected);
  });
});

describe('Cart', () => {
  describe('add', () => {
    it('returns 111', async () => {
      expect((await new Cart().add(-1)).size).toBe(111);
    });
  });
});
`;
const GENERATED = withMarks(PATH, undefined, UNMARKED);
const ABOVE = withMarks(PATH, undefined, GENERATED, { isAbove: true });

const file = (text: string) => parse(PATH, text);
const namesIn = (text: string) => [...new Set(casesOf(file(text)).map(({ part }) => part.name))];
const prettier = (code: string, options?: Options) => format(code, { parser: 'babel-ts', filepath: PATH, ...options });
const styles = fc.record({
  semi: fc.boolean(),
  singleQuote: fc.boolean(),
  jsxSingleQuote: fc.boolean(),
  useTabs: fc.boolean(),
  printWidth: fc.constantFrom(20, 80, 200),
  trailingComma: fc.constantFrom('all', 'none'),
  arrowParens: fc.constantFrom('always', 'avoid'),
  quoteProps: fc.constantFrom('as-needed', 'consistent'),
  endOfLine: fc.constantFrom('lf', 'crlf'),
});

test('a mark is the same in every release', () => {
  const text = `${headerFor('a.ts')}\ndescribe('a', () => {\n  it('b', () => expect(a({ c: 1 })).toBe('d'));\n});\n`;
  expect(/tw:\w+/.exec(withMarks(PATH, undefined, text))![0]).toMatchInlineSnapshot(`"tw:pb1v5"`);
});

test('generated tests are known after any formatting, and marking them again changes nothing', async () => {
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(GENERATED, ABOVE), styles, async (generated, style) => {
      const text = await prettier(generated, style);

      expect(namesIn(text)).toHaveLength(3);
      expect(withMarks(PATH, undefined, text)).toBe(text);
      const parsed = file(text);
      expect(await rewritten(parsed, new Map(), casesOf(parsed), prettier)).toBeUndefined();
    }),
    { seed: 1, numRuns: 20 },
  );
});

test.each([
  ['a value', 'add(-1)', 'add(1)'],
  ['a string for a number', 'add(-1)', "add(-'1')"],
  ['the title', "'returns 111', ", "'is right', "],
  ['parentheses that matter', '(await new Cart().add(-1)).size', 'await new Cart().add(-1).size'],
  ['a modifier', "it('returns 111', ", "it.skip('returns 111', "],
  ['the block', "describe('add'", "describe('mine'"],
])('a test is the user’s once they change %s', (_, before, after) => {
  const text = GENERATED.replace(before, after);

  expect(namesIn(text)).toHaveLength(2);
  expect([GENERATED, text].map((each) => hasHandWrittenTests(PATH, each))).toEqual([false, true]);
  expect(handWrittenPartOf(PATH, text)).toContain(after);
  expect(handWrittenPartOf(PATH, text)).not.toContain('ship(');
});

test('a copy of a test is the user’s, and the original stays generated', () => {
  const original = /^ {4}it\('returns 111', [^]*?tw:\w+\n/m.exec(GENERATED)![0];
  const tests = flatten(partsOf(file(GENERATED.replace(original, original + original)))).slice(-2);

  expect(tests.map(({ author }) => author)).toEqual(['generated', 'user']);
});

test('in a file from 0.1.0, only tests in the form that it wrote are presumed to be generated', () => {
  const old = UNMARKED.replace(/^\/\/ The tw.*\n/m, '').replace("'returns 111', ", "'keeps the half cent', ");
  const mine = "describe('my own suite', () => {\n  it('returns 5', () => {});\n});\n";

  expect(namesIn(old + mine)).toEqual(['returns 111 for "it\'s"', 'returns $expected for $total']);
  expect(namesIn(UNMARKED)).toEqual([]);
});

const lines = GENERATED.trimEnd().split('\n');
const linesWhere = (pattern: RegExp) => lines.flatMap((line, index) => (pattern.test(line) ? index : []));
const anyLine = fc.nat(lines.length - 1);
const betweenStatements = fc.constantFrom(...linesWhere(/tw:\w|^\s*describe|^\}\);$|ship';$/));
/** Each piece of the user's text holds the word MINE, and follows the line at `at`. */
const edit = fc.oneof(
  fc.record({ at: anyLine, text: fc.constantFrom('\n// MINE', ' // MINE', '\n/* MINE */') }),
  fc.record({
    at: betweenStatements,
    text: fc.constantFrom(
      "\nit('returns 5', () => { expect(ship('MINE')).toBe(5); });",
      "\ndescribe('ship', () => { it('MINE', () => {}); });",
      "\nafterEach(() => { vi.stubEnv('MINE', ''); });",
      "\nvi.mock('MINE');",
      "\nvar spareMock = vi.fn(() => 'MINE');",
      "\nfor (const n of [1]) it('MINE', () => { expect(ship(n)).toBe(5); });",
    ),
  }),
  fc.record({ at: fc.constantFrom(...linesWhere(/^\s+expect/)), text: fc.constant("\nship('MINE');") }),
);

/** The user's text: each statement of theirs whole, and each comment, in order. */
function usersTextOf(text: string): string[] {
  const statements = flatten(partsOf(file(text))).filter(
    ({ statement, children }) => !children && /['"]MINE/.test(statement.getText()),
  );
  return [...statements.map(({ statement }) => statement.getText()), ...(text.match(/.?MINE.?/g) ?? [])];
}

test('whatever the user adds or edits outlives re-recording, pruning and drafts, under any formatter', async () => {
  const drafts = keysOf(file(GENERATED));
  await fc.assert(
    fc.asyncProperty(
      fc.array(edit, { minLength: 1, maxLength: 4 }),
      fc.option(styles),
      fc.subarray([0, 1, 2, 3]),
      async (edits, style, chosen) => {
        const after = (index: number) => edits.filter(({ at }) => at === index).map(({ text }) => text);
        const typed = lines.map((line, index) => line + after(index).join('')).join('\n');
        const formatter = (code: string) => prettier(code, style ?? {});
        const before = style ? await formatter(typed) : `${typed}\n`;
        const parsed = file(before);
        const cases = casesOf(parsed);
        const pruned = cases.filter((_, index) => chosen.includes(index));
        const revisions = new Map(
          cases
            .filter((each) => !pruned.includes(each))
            .map((each) => [each, { ...each, code: each.code.replace('(111)', '(222)'), changes: [] }]),
        );
        const spared = commentLosersAmong(revisions, pruned);
        for (const each of spared) revisions.delete(each);
        const gone = pruned.filter((each) => !spared.includes(each));
        const updated = (await rewritten(parsed, revisions, gone, formatter))!;
        const bare = withoutDrafts(parsed, drafts, () => true)!;
        const redrafted = await withNewTest(bare);

        for (const text of [updated, bare, redrafted]) {
          expect(syntaxErrorOf(file(text))).toBeUndefined();
          expect(usersTextOf(text)).toEqual(usersTextOf(before));
          // Vitest fails a file or a block that holds no test.
          const parts = partsOf(file(text));
          expect(parts.some(holdsTests)).toBe(true);
          expect(flatten(parts).every((part) => !part.children || holdsTests(part))).toBe(true);
        }
        expect(casesOf(file(updated))).toHaveLength(cases.length - gone.length);
        expect(namesIn(redrafted)).toContain('returns 333');
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('new drafts take the place of the old, above a comment that closes their block', async () => {
  const commented = GENERATED.replace("});\n\ndescribe('Cart'", "  // TODO\n});\n\ndescribe('Cart'");
  const text = await withNewTest(withoutDrafts(file(commented), keysOf(file(GENERATED)), () => true)!);

  expect(text).toMatch(/toBe\(333\);\n {2}\}\); \/\/ tw:\w+\n {2}\/\/ TODO\n\}\);\n$/);
  expect(text).not.toMatch(/111|todo/);
});

function withNewTest(existing: string): Promise<string> {
  const skeleton = new Skeleton({
    source: '/shop/ship.ts',
    testFile: PATH,
    existing,
    profile: {} as WorkerProfile,
    dialect: vitestDialect(false),
    style: { testFunction: 'it', extension: 'none' },
    mockTargets: [],
    alwaysMocks: false,
  });
  const assertions = [
    `expect(${skeleton.nameOf({ from: '/shop/ship.ts', name: 'ship', local: 'ship' })}()).toBe(333);`,
  ];
  const fresh = { ...NO_STEPS, titles: ['ship'], name: 'returns 333', assertions, needsMocks: false };
  return withTests(existing, [fresh], skeleton, prettier);
}
