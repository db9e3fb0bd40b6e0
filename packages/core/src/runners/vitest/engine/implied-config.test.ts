import { expect, test } from 'vitest';
import { folderWith } from '../../../shared/test-support.ts';
import { impliedConfigOf } from './implied-config.ts';

function impliedBy(compilerOptions: object, imports: string[], files: string[], more = {}) {
  const root = folderWith({
    'tsconfig.json': { compilerOptions },
    'src/main.ts': imports.map((specifier) => `import '${specifier}';`).join('\n'),
    ...Object.fromEntries(files.map((file) => [file, ''])),
    ...more,
  });
  return impliedConfigOf(root, {});
}

test.each<[string, object, string[], string[], string[]]>([
  ['baseUrl', { baseUrl: '.' }, ['lib/a', 'lib/b/c.js', 'react'], ['lib/a.ts', 'lib/b/c.ts', 'docs/d.ts'], ['lib lib']],
  ['a wildcard', { paths: { '@/*': ['./src/*'] } }, ['@/a', '@/b'], ['src/a.ts', 'src/b/index.tsx'], ['@ src']],
  [
    'an index file beside a wildcard',
    { paths: { '#db': ['./store/index.ts'], '#db/*': ['./store/*'] } },
    ['#db', '#db/user'],
    ['store/index.ts', 'store/user.ts'],
    ['#db store'],
  ],
  [
    'a fallback',
    { paths: { '~/*': ['./src/*', './made/*'] } },
    ['~/a', '~/api/b'],
    ['src/a.ts', 'made/api/b.ts'],
    ['~/api made/api', '~ src'],
  ],
  [
    'folders named like a package and a built-in module',
    { baseUrl: 'src' },
    ['redux', 'redux/store', 'util', 'util/text'],
    ['src/redux/store.ts', 'src/util/text.ts', 'src/util/index.ts', 'node_modules/redux/index.js'],
    ['redux/store src/redux/store', 'util/text src/util/text'],
  ],
])('gives aliases for %s', async (_, options, imports, files, expected) => {
  const implied = await impliedBy(options, imports, files);
  expect(implied?.aliases.map(({ name, target }) => `${name} ${target}`)).toEqual(expected);
});

test('has nothing to add for unused paths, or for paths to types alone', async () => {
  expect(
    await impliedBy({ paths: { '@/*': ['./src/*'], old: ['./old.d.ts'] } }, ['old'], ['old.d.ts']),
  ).toBeUndefined();
});

test('compiles JSX that the tsconfig leaves to a framework, and skips PostCSS plugins given by name', async () => {
  const postcss = { 'postcss.config.mjs': 'export default { plugins: ["@tailwindcss/postcss"] };' };
  expect((await impliedBy({ jsx: 'preserve' }, [], ['src/a.tsx'], postcss))?.options).toEqual({
    oxc: { jsx: { runtime: 'automatic' } },
    css: { postcss: { plugins: [] } },
  });
});
