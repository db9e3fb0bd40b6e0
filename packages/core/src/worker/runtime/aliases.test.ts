import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { aliasRequire } from './aliases.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-aliases-')));
for (const name of ['src/limits.js', 'src/stub.css.js', 'lib/money.js', 'lib/path.js', 'src/near.js']) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), `module.exports = '${name}';`);
}
const undo = aliasRequire({
  aliases: [
    ['^@app/(.*)$', [join(root, 'absent/$1'), join(root, 'src/$1')]],
    ['\\.css$', [join(root, 'src/stub.css')]],
  ],
  modulePaths: [join(root, 'lib')],
});
const require = createRequire(join(root, 'src/main.js'));
afterAll(() => (undo(), rmSync(root, { recursive: true })));

test.each([
  ['@app/limits', 'src/limits.js'],
  ['./theme.css', 'src/stub.css.js'],
  ['money', 'lib/money.js'],
  ['./near', 'src/near.js'],
])('require(%j) loads %s', (specifier, file) => {
  expect(require(specifier)).toBe(file);
});

test("leaves Node's modules, and what packages require, alone", () => {
  expect(require('path').join).toBe(join);
  expect(() => createRequire(join(root, 'node_modules/a/index.js'))('@app/limits')).toThrow('Cannot find module');
});
