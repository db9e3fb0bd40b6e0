import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withMarks } from '../../engine/emit/ownership.ts';
import { BLOCK_COMMENT } from '../../shared/marks.ts';
import { parse, syntaxErrorOf } from '../../shared/syntax/nodes.ts';
import { keysOf, testsOf, withoutDrafts } from './parts.ts';

const file = (text: string) => parse('/a.test.ts', text);
const HAND = `import { describe, expect, it } from 'vitest';
import { add, spare } from './a';

it('adds', () => expect(add(1, 1)).toBe(2)); // mine
describe('later', () => {});
`;
const UNMARKED = `${HAND.replace('it }', 'it, afterEach, vi }').replace('spare }', 'spare, Stack }')}
${BLOCK_COMMENT}
describe('Stack', () => {
  afterEach(() => vi.useRealTimers());

  describe('push', () => {
    it('grows', () => expect(new Stack().push(spare)).toBe(1));

    it('keeps', () => expect(new Stack().push(2)).toBe(1));
  });

  describe('pop', () => {
    it.each([1, 2])('shrinks %i', () => expect(new Stack().pop()).toBe(0));
  });
});
`;
const WITH_DRAFTS = withMarks('/a.test.ts', HAND, UNMARKED);
const written = new Set([...keysOf(file(WITH_DRAFTS))].filter((key) => !keysOf(file(HAND)).has(key)));

test.each(['\n', '\r\n'])('taking out every draft gives back the file that the user wrote (%j)', (eol) => {
  const text = withoutDrafts(file(WITH_DRAFTS.replaceAll('\n', eol)), written, () => true);
  expect(text).toBe(HAND.replaceAll('\n', eol));
});

test('a comment typed at any line end is never lost, nor is the test that it touches', () => {
  const lines = WITH_DRAFTS.split('\n');
  for (const [index, line] of lines.entries()) {
    const text = withoutDrafts(file(lines.with(index, `${line} // keep`).join('\n')), written, () => true);
    expect(text).toContain('// keep');
    if (/^\s*it\b/.test(line)) expect(text).toContain(`${line} // keep`);
  }
});

test('exactly the unwanted drafts go, and the rest parses', () => {
  const drafts = ['grows', 'keeps', 'shrinks %i'];
  fc.assert(
    fc.property(fc.subarray(['adds', ...drafts]), (unwanted) => {
      const rest = file(withoutDrafts(file(WITH_DRAFTS), written, ({ name }) => unwanted.includes(name!))!);
      expect(syntaxErrorOf(rest)).toBeUndefined();
      expect(testsOf(rest).map(({ name }) => name)).toEqual([
        'adds',
        ...drafts.filter((name) => !unwanted.includes(name)),
      ]);
      expect(rest.text).not.toMatch(/\{\n\n/);
    }),
    { seed: 1, numRuns: 40 },
  );
});
