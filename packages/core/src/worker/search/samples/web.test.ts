import { expect, test } from 'vitest';
import { markupFor } from './web.ts';

test.each([
  ['a.link[href]', '<a class="link" href="1">Text</a>'],
  ['details > summary:first-of-type', '<details><summary>Text</summary></details>'],
  ['input[type="radio"]:not([inert])', '<input type="radio">'],
  ['#menu li', '<div id="menu"><li>Text</li></div>'],
])('markup for %s', (selector, markup) => {
  expect(markupFor(selector)).toBe(markup);
});
