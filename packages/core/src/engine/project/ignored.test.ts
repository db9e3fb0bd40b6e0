import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { relativePath, slash } from '../../shared/paths.ts';
import { ignoredPathsIn } from './ignored.ts';

const FILES = {
  '.gitignore': 'node_modules\r\n*.local.*\r\ndist\r\nlib\r\nprivé keys/\r\ngenerated\r\n!kept.local.json\r\n',
  'package.json': '{ "main": "./lib/index.js" }',
  'node_modules/a/index.js': '',
  'dist/index.js': '',
  'lib/index.js': '',
  'privé keys/a.json': '',
  'src/.gitignore': 'client.ts\n*.js\n',
  'src/client.ts': '// @generated',
  'src/cart.ts': '',
  'src/cart.js': '',
  'src/extra.js': '',
  'src/generated/api.ts': '',
  'src/keys.local.ts': '',
  'src/kept.local.json': '',
};

function makeProject(): string {
  const root = slash(realpathSync(mkdtempSync(join(tmpdir(), 'ignored-'))));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

const namesIn = async (root: string): Promise<string[]> =>
  (await ignoredPathsIn(root)).map((path) => relativePath(root, path));

test('lists ignored paths, but for packages and generated code, without a repository', async () => {
  expect(await namesIn(makeProject())).toEqual(['privé keys', 'src/extra.js', 'src/keys.local.ts']);
});

test('a tracked file is not ignored', async () => {
  const cwd = makeProject();
  execFileSync('git', ['init', '-q'], { cwd });
  execFileSync('git', ['add', '-f', 'src/extra.js'], { cwd });
  expect(await namesIn(cwd)).toEqual(['privé keys', 'src/keys.local.ts']);
});
