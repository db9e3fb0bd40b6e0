import { expect, test } from 'vitest';
import { styledTitle, TITLE_STYLES, titleStyleNamed, titleStyleOf, withinStyle } from './titles.ts';

test.each([
  ['returns 3 for 1', 'should return 3 for 1'],
  ['has count 8 after double', 'should have count 8 after double'],
  ['does not show "Saved" at first', 'should not show "Saved" at first'],
  ['still shows "Saved"', 'should still show "Saved"'],
  ['passes the error on', 'should pass the error on'],
  ['applies the discount', 'should apply the discount'],
  ['shows "Rings and calls"', 'should show "Rings and calls"'],
  ['get returns "a for b" after set', 'should return "a for b" from get() after set'],
  ['checks returns 2', 'should return 2 from checks()'],
  [
    'POST /notes responds 201 and calls add with text "a"',
    'should respond 201 to POST /notes and call add with text "a"',
  ],
  ['calls save and responds 201', 'should call save and respond 201'],
  ['Returns the total', 'should return the total'],
  ['should return $& as it is', 'should return $& as it is'],
])('"%s" reads "%s"', (plain, styled) => {
  expect(styledTitle(plain, titleStyleNamed('should'))).toBe(styled);
});

test('a pattern places the verb, in either form and case', () => {
  const styled = ['plain', '{Does}', 'must {do}', 'it {does}'].map((name) =>
    styledTitle('returns $&', titleStyleNamed(name)),
  );
  expect(styled).toEqual(['returns $&', 'Returns $&', 'must return $&', 'it returns $&']);
});

test.each(TITLE_STYLES)('a title in the style "%s" is detected, and keeps it when its outcome changes', (style) => {
  const title = styledTitle('returns 3 for 1', style);
  expect(titleStyleOf([`test.each([1])('${title}', () => {});`])).toBe(style);
  expect(withinStyle(title, (plain) => plain.replace('returns 3', 'throws'))).toBe(styledTitle('throws for 1', style));
});

test('a style needs most of the titles', () => {
  expect(titleStyleOf(["it('should add', f); it('adds', f);"])).toBe('{does}');
  expect(titleStyleOf(["it('should add', f); it('adds', f);", "it('should halve', f);"])).toBe('should {do}');
});
