import { expect, test } from 'vitest';
import { isStyling } from './class-names.ts';

test.each([
  '_hot_f10fa4',
  'Tag_hot__a1B2c',
  'css-1x2y3z',
  'svelte-1abc2d',
  'mt-2',
  'text-center',
  'hover:underline',
  'w-1/2',
])('%s is styling', (name) => expect(isStyling(name)).toBe(true));

test.each(['active', 'dark', 'is-open', 'todo-item', 'card__title', 'post-excerpt'])(
  '%s says what an element is',
  (name) => expect(isStyling(name)).toBe(false),
);
