import { expect, test } from 'vitest';
import { specifierFor, styleOf } from './style.ts';

const PATHS = { pathsBasePath: '/app', paths: { '@/*': ['./src/*'] } };

test('an alias that the tests use stands in for a path that leaves the folder', () => {
  const style = styleOf(["import { a } from '@/a';"], [], PATHS);
  expect(specifierFor('/app/test/cart.test.ts', '/app/src/shop/cart.ts', style)).toBe('@/shop/cart');
  expect(specifierFor('/app/src/cart.test.ts', '/app/src/cart.ts', style)).toBe('./cart');
  expect(specifierFor('/app/test/cart.test.ts', '/app/tools/seed.ts', style)).toBe('../tools/seed');
});

test('an alias that the tests avoid is not used', () => {
  const style = styleOf(["import { a } from '../src/a';"], ["import { a } from '@/a';"], PATHS);
  expect(specifierFor('/app/test/cart.test.ts', '/app/src/cart.ts', style)).toBe('../src/cart');
});

test.each([
  ["const a = require('./a');", 'cart.js', './cart'],
  ["const a = require('./a');", 'cart.cjs', './cart.cjs'],
  ["import a from './a.js';", 'cart.js', './cart.js'],
  ['', 'cart.js', './cart.js'],
])('beside `%s`, %s is imported as %s', (source, name, specifier) => {
  expect(specifierFor('/app/cart.test.js', `/app/${name}`, styleOf([], [source], {}))).toBe(specifier);
});
