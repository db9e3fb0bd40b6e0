import { expect, test } from 'vitest';
import { withMarks } from '../../engine/emit/ownership.ts';
import { successorOf } from '../../engine/project/successor.ts';
import { headerFor } from '../../shared/marks.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { casesOf } from './cases.ts';
import { relocated } from './follow.ts';

const [from, oldSource] = ['/app/half.gen.test.ts', '/app/half.ts'];
const textOf = (source: string, subject: string, helper: string) => `${headerFor(source)}
import { half } from '${subject}';
import { odd } from '${helper}';

describe('half', () => {
  it('returns 1', async () => {
    expect((await import('${subject}')).half(odd, './half.js')).toBe(1);
  });
});
`;
const text = withMarks(from, undefined, textOf('half.ts', './half.js', './numbers.js'));

test('a file that moves keeps its marks, and each specifier its target', () => {
  const to = '/app/util/split.gen.test.ts';
  const moved = relocated(text, { from, to, oldSource, source: '/app/util/split.ts' });

  expect(moved).toBe(withMarks(to, undefined, textOf('split.ts', './split.js', '../numbers.js')));
  expect(casesOf(parse(to, moved))).toHaveLength(1);
});

const HALF = 'export const half = (n) => n / 2;';
test.each([
  ['the file that exports the subject', { '/a.ts': HALF, '/b.ts': "export { half } from './a';" }, '/a.ts'],
  ['the one of the same name', { '/a.ts': HALF, '/util/half.ts': HALF }, '/util/half.ts'],
  ['none of two that fit alike', { '/a.ts': HALF, '/b.ts': HALF }, undefined],
  ['no file that only shares the name', { '/util/half.ts': 'const half = 1; export const other = 2;' }, undefined],
])('the successor of a source is %s', (_, sources, expected) => {
  const candidates = Object.entries(sources).map(([path, code]) => ({ path, text: code, isClaimant: false }));
  expect(successorOf({ path: from, text, oldSource, imports: [] }, candidates)).toBe(expected);
});
