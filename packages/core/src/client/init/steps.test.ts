import { describe, expect, test } from 'vitest';
import { addNxPlugin } from './add-nx-plugin.ts';
import { addVitePlugin } from './add-vite-plugin.ts';
import { nxSteps, vitePluginSteps } from './steps.ts';

/** In these cases, «this» marks what is inserted. */
const before = (marked: string) => marked.replace(/«[^»]*»/g, '');
const after = (marked: string) => marked.replace(/[«»]/g, '');
const IMPORT = "import { defineConfig } from 'vite';«\nimport { testwright } from 'testwright/vitest';»\n";

describe('a Vite config', () => {
  test.each([
    `${IMPORT}export default defineConfig({ plugins: [react()«, testwright()»] });`,
    `${IMPORT}export default defineConfig({« plugins: [testwright()] »});`,
    `${IMPORT}export default {\n  'plugins': [\n    react()«,» // first«\n    testwright()»\n  ] as Plugin[],\n};`,
    `${IMPORT}export default defineConfig(({ mode }) => ({ ...base, plugins: [«testwright()»] }));`,
    `${IMPORT}export default defineConfig(async () => {\n  const f = () => { return 1 };\n  return { test: {},« plugins: [testwright()],» };\n});`,
    `${IMPORT}const config = { plugins«: [plugins, testwright()]» } satisfies UserConfig;\nexport default config;`,
    `${IMPORT}export default mergeConfig(base, defineConfig({ plugins: «[»pluginsFor(mode)«, testwright()]» }));`,
    `/// <reference types="vitest/config" />\n«import { testwright } from 'testwright/vitest'\n\n»/** Ours. */\nexport default { test: { plugins: [] }«, plugins: [testwright()]» }`,
  ])('gains the plugin once: %j', (marked) => {
    for (const ending of ['\n', '\r\n']) {
      const text = marked.replaceAll('\n', ending);
      expect(addVitePlugin('vite.config.ts', before(text))).toBe(after(text));
      expect(addVitePlugin('vite.config.ts', after(text))).toBe(after(text));
    }
  });

  test.each([
    'export default { ...base };',
    'export default { plugins: [], ...base };',
    'export default () => { if (ci) return {}; return {}; };',
    'export default wrap({});',
    'module.exports = {};',
    'let config = {}; config = other; export default config;',
    'const a = b, b = a; export default a;',
    'const testwright = 1; export default {};',
    'export default { plugins: [',
  ])('is left to the user: %s', (text) => {
    expect(addVitePlugin('vite.config.ts', text)).toBeUndefined();
  });

  test.each([
    ['export default {};', ['vitest.config.ts', 'vite.config.ts']],
    ["import base from './vite.config';\nexport default mergeConfig(base, {});", ['vite.config.ts']],
  ])('beside the Vitest config %j', (text, edited) => {
    const files: Record<string, string> = { 'vitest.config.ts': text, 'vite.config.ts': 'export default {};' };
    expect(vitePluginSteps((file) => files[file])).toMatchObject(edited.map((file) => ({ file, action: 'edit' })));
  });
});

describe('an Nx workspace', () => {
  test.each([
    '\uFEFF{\r\n\t"plugins": [\r\n\t\t{ "plugin": "@nx/vite/plugin" }«,» // ours«\r\n\t\t"testwright/nx"»\r\n\t]\r\n}',
    '{ "extends": "nx/presets/npm.json"«, "plugins": ["testwright/nx"]» }',
    '{ "plugins": [{ "plugin": "testwright/nx", "options": {} }] }',
  ])('has the plugin once: %j', (marked) => {
    expect(addNxPlugin(before(marked))).toBe(after(marked));
  });

  test('keeps inherited plugins, and bytes that are not UTF-8', () => {
    const files: Record<string, string> = { 'nx.json': '{ "extends": "./base.json" }', '.gitignore': 'caf\uFFFD' };
    expect(nxSteps((file) => files[file])).toMatchObject([{ action: 'manual' }, { action: 'manual' }]);
  });
});

test.each<[Record<string, string>, string[]]>([
  [{ 'app/package.json': '{}' }, ['app/vitest.config.mjs']],
  [{ 'app/package.json': '{ "scripts": { "test": "jest" } }' }, []],
  [{ 'app/package.json': '{ "scripts": { "test": "node --test" } }' }, []],
  [{ 'app/jest.config.ts': '' }, []],
])('only a Vitest project gets a Vitest config: %j', (files, created) => {
  expect(vitePluginSteps((file) => files[file], 'app').map(({ file }) => file)).toEqual(created);
});
