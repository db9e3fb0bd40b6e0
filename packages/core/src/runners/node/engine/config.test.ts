import { expect, test } from 'vitest';
import { slash } from '../../../shared/paths.ts';
import { readNode } from './config.ts';

const root = slash(import.meta.dirname);

test('takes patterns, set-up files and the loader from the one command that runs tests', () => {
  const config = readNode(
    root,
    `tsc -p x && node --import=tsx -r ./setup.js --test --test-reporter spec "my tests/*.spec.ts" && echo done`,
  );
  expect(config).toMatchObject({ include: ['my tests/*.spec.ts'], hasLoader: true });
  expect(config.setupFiles.map(slash)).toEqual([`${root}/setup.js`]);
  expect(['my tests/a.spec.ts', 'src/a.test.ts'].map((path) => config.isTest(`${root}/${path}`))).toEqual([
    true,
    false,
  ]);
});

test.each([`glob -c "tsx --test" "./test/**/*.ts"`, `dotenv -- sh -c "tsx --test 'test/**/*.ts'"`])(
  'reads a command that is quoted within another: %s',
  (script) => {
    expect(readNode(root, script)).toMatchObject({ include: ['test/**/*.ts'], hasLoader: true });
  },
);

test("falls back on Node's own patterns", () => {
  const { isTest, hasLoader } = readNode(root, 'node --test');
  expect(hasLoader).toBe(false);
  expect(['a.test.js', 'test/a.mjs', 'a.spec.js'].map((path) => isTest(`${root}/${path}`))).toEqual([
    true,
    true,
    false,
  ]);
});
