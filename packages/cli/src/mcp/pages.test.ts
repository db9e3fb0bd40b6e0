import { expect, test } from 'vitest';
import { Pages } from './pages.ts';

test('a long result is read in pages that add up to it', () => {
  const lines = Array.from({ length: 200 }, (_, index) => `${index}`.padEnd(100, '.'));
  const pages = new Pages();
  const [first, more] = pages.keep('score', lines).split('\n\n');
  expect(more).toBe('Page 1 of 2. For more, call score with page 2.');
  expect(`${first}\n${pages.read('score', 2)}`).toBe(lines.join('\n'));
  expect(() => pages.read('catch', 2)).toThrow('has no page 2');
});
