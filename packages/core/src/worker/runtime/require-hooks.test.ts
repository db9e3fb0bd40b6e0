import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { formerPath } from '../../shared/former-version.ts';
import { slash } from '../../shared/paths.ts';
import { withFormerRequire } from '../differential/former-require.ts';
import { requiredFiles, withCommonJs } from './commonjs.ts';
import { hookRequire } from './require-hooks.ts';

function folderWith(files: Record<string, string>): { root: string; load: NodeJS.Require } {
  const root = slash(realpathSync(mkdtempSync(join(tmpdir(), 'require hooks é-'))));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(`${root}/${name}`, text);
  return { root, load: createRequire(`${root}/main.js`) };
}

test('serves files that are not on disk, whatever their extension or their package says', () => {
  const { root, load } = folderWith({ 'package.json': '{ "type": "module" }' });
  const texts = {
    [`${root}/price.js`]: "module.exports = require('rate') * require('./count');",
    [`${root}/rate.ts`]: 'module.exports = 3;',
    [`${root}/count.json`]: '\uFEFF2',
  };
  const resolutions: Record<string, string> = { rate: `${root}/rate.ts`, './count': `${root}/count.json` };
  onTestFinished(hookRequire({ resolve: (specifier) => resolutions[specifier], textOf: (path) => texts[path] }));

  expect(load(`${root}/price.js`)).toBe(6);
});

test('a later hook goes first, and a removed one has no effect', () => {
  const { root, load } = folderWith({ 'a.js': "exports.from = 'disk';", 'b.js': '', 'c.js': "exports.from = 'disk';" });
  const serve = (from: string): (() => void) =>
    hookRequire({ textOf: (path) => (path.startsWith(root) ? `exports.from = '${from}';` : undefined) });
  const [removeEarlier, removeLater] = [serve('earlier'), serve('later')];
  expect(load('./a.js')).toEqual({ from: 'later' });
  removeLater();
  expect(load('./b.js')).toEqual({ from: 'earlier' });
  removeEarlier();
  expect(load('./c.js')).toEqual({ from: 'disk' });
});

test('a job gets its own texts, notes what it loads, and leaves no module behind', async () => {
  const { root, load } = folderWith({ 'a.js': "module.exports = require('./b');", 'b.js': "module.exports = 'disk';" });
  load('./a.js');
  const seen = await withCommonJs({ [`${root}/b.js`]: "module.exports = 'served';" }, async () => [
    load('./a.js'),
    requiredFiles(),
  ]);

  expect(seen).toEqual(['served', [`${root}/a.js`, `${root}/b.js`]]);
  expect([load('./a.js'), requiredFiles()]).toEqual(['disk', []]);
});

test('a former module and a current one in the same folder each require their own version', async () => {
  const { root, load } = folderWith({ 'rate.json': '2' });
  const loadAsFormer = createRequire(formerPath(`${root}/main.js`));
  const rates = (former: string): Promise<unknown[]> =>
    withFormerRequire({ [formerPath(`${root}/rate.json`)]: former }, async () =>
      [load, loadAsFormer, load].map((each) => each('./rate')),
    );

  expect(await rates('1')).toEqual([2, 1, 2]);
  expect(await rates('0')).toEqual([2, 0, 2]);
});
