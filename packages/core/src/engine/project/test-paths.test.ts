import { expect, test } from 'vitest';
import type { TestProject } from 'vitest/node';
import { folderWith } from '../../shared/test-support.ts';
import type { ProjectRunner } from '../seams/test-runner.ts';
import { TestPaths } from './test-paths.ts';

function placeOf(source: string, { dependency = 'lodash', tests = [] as string[], others = [] as string[] }) {
  const root = folderWith({ 'package.json': { devDependencies: { [dependency]: '*' } } });
  const project = { config: { root, include: ['**/*.test.*'] } } as TestProject;
  const runner = { testMatcher: () => (path: string) => path.includes('.test.') } as unknown as ProjectRunner;
  const inventory = {
    sources: [source, ...others].map((path) => `${root}/${path}`),
    tests: tests.map((path) => ({ path: `${root}/${path}`, project })),
    foreignRoots: [],
  };
  return new TestPaths(root, [project], runner, inventory, undefined)
    .of(`${root}/${source}`)
    ?.path.slice(root.length + 1);
}

test.each([
  ['__test__/half.test.js', '__test__/util/double.gen.test.js'],
  ['__tests__/half.test.js', '__tests__/util/double.gen.test.js'],
  ['src/__test__/half.test.js', 'src/util/__test__/double.gen.test.js'],
  ['src/half.test.js', 'src/util/double.gen.test.js'],
])('follows %s', (existing, expected) => {
  expect(placeOf('src/util/double.js', { tests: [existing], others: ['src/half.js', 'index.js'] })).toBe(expected);
});

test.each([
  ['@sveltejs/kit', 'src/routes/+page.server.js', 'src/routes/page.server.gen.test.js'],
  ['next', 'pages/api/user.ts', '__tests__/pages/api/user.gen.test.ts'],
  ['next', 'app/cart/page.tsx', 'app/cart/page.gen.test.tsx'],
  ['astro', 'src/pages/feed.ts', 'src/__tests__/pages/feed.gen.test.ts'],
  ['nuxt', 'server/api/user.ts', '__tests__/server/api/user.gen.test.ts'],
  ['@remix-run/dev', 'app/routes/_index.tsx', 'app/__tests__/routes/_index.gen.test.tsx'],
  ['@tanstack/router-plugin', 'src/routes/a/b.tsx', 'src/__tests__/routes/a/b.gen.test.tsx'],
  ['express', 'src/routes/user.ts', 'src/routes/user.gen.test.ts'],
])('keeps out of the routes of %s: %s', (dependency, source, expected) => {
  expect(placeOf(source, { dependency })).toBe(expected);
});

test("prefers the project's test folder for a route, and never one among the routes", () => {
  const next = { dependency: 'next', others: ['lib/a.ts'] };
  expect(placeOf('pages/b.ts', { ...next, tests: ['test/a.test.ts'] })).toBe('test/pages/b.gen.test.ts');
  expect(placeOf('pages/b.ts', { ...next, tests: ['lib/__tests__/a.test.ts'] })).toBe('__tests__/pages/b.gen.test.ts');
});
