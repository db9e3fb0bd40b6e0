import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../shared/random.ts';
import { distinguishingStrings, PatternSampler } from './patterns.ts';

const atom = fc.constantFrom('a', '-', '\\.', '.', '\\d', '\\w', '\\s', '\\D', '[a-f]', '[^a-z]', '[é€]');
const quantifier = fc.constantFrom('', '', '?', '*', '+', '+?', '{2}', '{1,3}');
const sequenceOf = (part: fc.Arbitrary<string>) =>
  fc.array(fc.tuple(part, quantifier), { minLength: 1, maxLength: 3 }).map((parts) => parts.flat().join(''));
const group = fc.tuple(sequenceOf(atom), sequenceOf(atom)).map(([a, b]) => `(${a}|${b})`);

test('a sample matches its pattern from end to end', () => {
  const flags = fc.constantFrom('', 'i', 'u', 'g');
  fc.assert(
    fc.property(sequenceOf(fc.oneof(atom, group)), flags, fc.integer(), (source, flag, seed) => {
      expect(new PatternSampler(source, flag).sample(new Random(seed))).toMatch(new RegExp(`^${source}$`, flag));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([/^(["'])\w+\1$/, /^(?<tag>[a-z]+):\k<tag>$/, /^\p{Lu}\p{Ll}+$/u])('a sample matches %s', (pattern) => {
  const sampler = new PatternSampler(pattern.source, pattern.flags);
  for (let seed = 0; seed < 20; seed++) expect(sampler.sample(new Random(seed))).toMatch(pattern);
});

test('an invalid pattern has no sampler', () => {
  expect(PatternSampler.of('(', '')).toEqual([]);
});

test.each([
  [/^\d+$/, /\d+$/],
  [/^\d+$/, /^\d$/],
  [/^[a-f]$/, /^[^a-f]$/],
])('finds strings that tell %s from %s', (original, mutant) => {
  const texts = distinguishingStrings(
    new PatternSampler(original.source, ''),
    new PatternSampler(mutant.source, ''),
    new Random(1),
  );

  expect(texts).not.toEqual([]);
  for (const text of texts) expect(mutant.test(text)).toBe(!original.test(text));
});

test('finds no string that tells equivalent patterns apart', () => {
  const [digit, range] = [new PatternSampler('\\d+', ''), new PatternSampler('[0-9]+', '')];

  expect(distinguishingStrings(digit, range, new Random(1))).toEqual([]);
});
