import { expect, test } from 'vitest';
import { printString } from '../../shared/print/literals.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { numberAt, numberedName, numberIn } from './numbering.ts';

test('only a numbered name has a number', () => {
  expect([numberedName(12), '12', undefined].map(numberIn)).toEqual([12, -1, -1]);
});

test('a position belongs to the test around it, whatever that test mentions, and to none between tests', () => {
  const [first, second] = [0, 1].map((index) => printString(numberedName(index)));
  const text = `import { top } from './a';
describe('add', () => {
  it(${first}, () => { check(${second}, one); });
  afterEach(() => between());
  it(${second}, () => { two(); });
});`;
  const file = parse('/a.test.ts', text);

  expect(['top', 'one', 'between', 'two'].map((word) => numberAt(file, text.indexOf(word)))).toEqual([-1, 0, -1, 1]);
});
