import { expect, test } from 'vitest';
import { usesDomOnImport } from './dom-on-import.ts';

test.for([
  ["export const theme = localStorage.getItem('theme');", true],
  ['if (ready) { window.scrollTo(0, 0); }', true],
  ['export const title = () => document.title;', false],
  ["export const width = typeof window === 'undefined' ? 0 : window.innerWidth;", false],
  ['const document = load();\nexport const id = document.id;', false],
] as const)('%s needs a DOM to load: %s', ([text, isNeeded]) => {
  expect(usesDomOnImport('/p/a.ts', text)).toBe(isNeeded);
});
