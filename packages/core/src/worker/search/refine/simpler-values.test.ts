import { expect, test } from 'vitest';
import { textCost } from '../text-cost.ts';
import { simplerTexts } from './simpler-values.ts';

function shrunk(text: string, usual: string, mustMatch: RegExp): string {
  const next = [...simplerTexts(text, usual)].find((each) => mustMatch.test(each) && textCost(each) < textCost(text));
  return next === undefined ? text : shrunk(next, usual, mustMatch);
}

test.each([
  ['a word that is cut is made whole', '\tontent-ty', 'content-type', /^\t\w+-\w+$/, '\tcontent-type'],
  ['a scrap gives way to a usual word', 'qzj/k', 'text/plain', /^\w\w+\/\w+$/, 'text/plain'],
  ['a number is rounded', 'port 7319', 'port 80', /^port \d{4}$/, 'port 1000'],
])('%s', (_, text, usual, mustMatch, expected) => {
  expect(shrunk(text, usual, mustMatch)).toBe(expected);
});
