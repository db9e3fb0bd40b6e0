import { expect, test } from 'vitest';
import { rankedFormats } from './expected-formats.ts';

const bestFor = (strings: string[], topics: string[]) =>
  rankedFormats({ strings, topics, numbers: [], keys: [], patterns: [], env: [], hasTypeGuards: false })[0]!;

test('a format is recognised by the tokens or the name of its parser', () => {
  expect(bestFor(['<!--', 'CDATA', '</', '&amp;', 'script'], ['lexer'])).toMatchObject({
    fit: 1,
    texts: expect.arrayContaining(['<p>Hi</p>']),
  });
  expect(bestFor([], ['parse', 'csv'])).toMatchObject({ fit: 1, texts: expect.arrayContaining(['a,b\n1,"x,y"\n']) });
});

test('code that reads no format expects none', () => {
  expect(bestFor(['Out of stock', ', '], ['cart', 'total']).fit).toBeLessThan(0.1);
});
