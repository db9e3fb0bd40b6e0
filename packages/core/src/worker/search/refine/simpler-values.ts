// What to try in place of a number or a text that the search made up, likeliest first.
import { isScrap, tokensOf } from '../text-cost.ts';

const PLAIN_WORDS = ['a', 'hello'];
const MAX_WORDS = 3;

export function simplerNumbers(value: number): number[] {
  const rounded = [1, 2, 3].map((digits) => Number(value.toPrecision(digits)));
  const powers = [10, 100, 1000, 0.5].map((each) => each * (Math.sign(value) || 1));
  const near = [Math.abs(value), Math.round(value) || 0, ...rounded, Math.trunc(value / 2) || 0];
  return [...new Set([1, 2, 0, -1, 3, 5, ...powers, ...near])];
}

/** Whole tokens go first, so that the words that stay are not cut. Scraps give way to the words of `usual`. */
export function* simplerTexts(text: string, usual = ''): Iterable<string> {
  const tokens = tokensOf(text);
  yield* withoutRuns(tokens);
  const words = tokensOf(usual).filter((token) => /^[a-z]{2}/i.test(token) && !isScrap(token));
  const spare = [...words.filter((word) => !tokens.includes(word)).slice(0, MAX_WORDS), ...PLAIN_WORDS];
  for (const [at, token] of tokens.entries()) {
    if (isScrap(token)) {
      const whole = words.filter((word) => word.includes(token) && token.length > 1);
      for (const word of new Set([...whole, ...spare])) yield tokens.with(at, word).join('');
    } else if (/^\d/.test(token))
      for (const digits of new Set(['1', '0', '1'.padEnd(token.length, '0'), '1'.padEnd(token.length + 1, '0')]))
        yield tokens.with(at, digits).join('');
  }
  const characters = [...text];
  yield* withoutRuns(characters);
  for (const [at, character] of characters.entries())
    if (!/[a-z\d]/.test(character))
      yield characters.with(at, /[A-Z]/.test(character) ? character.toLowerCase() : 'a').join('');
}

function* withoutRuns(parts: string[]): Iterable<string> {
  for (let size = Math.floor(parts.length / 2); size >= 1; size = Math.floor(size / 2))
    for (let at = 0; at < parts.length; at += size) yield parts.toSpliced(at, size).join('');
}
