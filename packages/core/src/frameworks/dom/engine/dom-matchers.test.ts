import { expect, test } from 'vitest';
import { withDomMatchers } from './dom-matchers.ts';

test.each([
  ["expect(await screen.findByText('a')).not.toBeNull();", "expect(await screen.findByText('a')).toBeInTheDocument();"],
  ["expect(screen.getAllByText('a')).toHaveLength(2);", "expect(screen.getAllByText('a')).toHaveLength(2);"],
  ["expect(screen.queryByText('$1')).toBeNull();", "expect(screen.queryByText('$1')).not.toBeInTheDocument();"],
  ["expect(links[0]!.getAttribute('href')).toBe('/a');", "expect(links[0]).toHaveAttribute('href', '/a');"],
  ["expect(localStorage.getItem('a')).toBeNull();", "expect(localStorage.getItem('a')).toBeNull();"],
])('%s', (plain, worded) => {
  expect(withDomMatchers(plain)).toBe(worded);
});
