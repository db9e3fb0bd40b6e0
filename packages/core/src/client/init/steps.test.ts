import { describe, expect, test } from 'vitest';
import { folderWith } from '../../shared/test-support.ts';
import { addNxPlugin } from './add-nx-plugin.ts';
import { addVitePlugin } from './add-vite-plugin.ts';
import { configStep, nxSteps, vitePluginSteps } from './steps.ts';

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
  ])('beside the Vitest config %j', async (text, edited) => {
    const files: Record<string, string> = { 'vitest.config.ts': text, 'vite.config.ts': 'export default {};' };
    expect(await vitePluginSteps(folderWith(files))).toMatchObject(edited.map((file) => ({ file, action: 'edit' })));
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

  test('keeps inherited plugins, and bytes that are not UTF-8', async () => {
    const files: Record<string, string> = { 'nx.json': '{ "extends": "./base.json" }', '.gitignore': 'caf\uFFFD' };
    expect(await nxSteps(folderWith(files))).toMatchObject([{ action: 'manual' }, { action: 'manual' }]);
  });

  test.each<[object, string[]]>([
    [{ 'package.json': { devDependencies: { nx: '17.2.6' } } }, ['skip']],
    [
      {
        'package.json': { devDependencies: { nx: 'catalog:' } },
        'node_modules/nx/package.json': { version: '21.0.0' },
      },
      ['skip'],
    ],
    [{ 'package.json': { devDependencies: { nx: '^22.1.0' } } }, ['edit', 'create']],
  ])('gets the plugin only if its Nx can load it: %j', async (files, actions) => {
    const steps = await nxSteps(folderWith({ 'nx.json': '{}', ...files }));
    expect(steps.map(({ action }) => action)).toEqual(actions);
  });
});

test.each<[Record<string, string | object>, string[]]>([
  [{ 'package.json': {}, 'tsconfig.json': {} }, ['vitest.config.mjs']],
  [{ 'package.json': { scripts: { test: 'jest' } } }, []],
  [{ 'package.json': { scripts: { test: 'node --test' } } }, []],
  [{ 'jest.config.ts': '' }, []],
  [{ 'vitest.workspace.ts': '' }, []],
])('only a Vitest project with no config gets one: %j', async (files, created) => {
  expect((await vitePluginSteps(folderWith(files))).map(({ file }) => file)).toEqual(created);
});

describe('style', () => {
  test('new files follow the formatter', async () => {
    const root = folderWith({ '.prettierrc': { useTabs: true, semi: false } });
    expect([await configStep(root), ...(await vitePluginSteps(root))]).toMatchObject([
      { text: '{\n\t"$schema": "./node_modules/testwright/dist/schema.json"\n}\n' },
      {
        text: 'import { testwright } from "testwright/vitest"\n\nconst config = {\n\tplugins: [testwright()],\n}\n\nexport default config\n',
      },
    ]);
  });

  test.each([
    ['export default { plugins: [a()] };\n', 'export default {\n  plugins: [a(), testwright()],\n};\n'],
    ['export  default { plugins: [a()] };\n', 'export  default { plugins: [a(), testwright()] };\n'],
  ])('an edited file is formatted if it was before: %j', async (before, after) => {
    const [step] = await vitePluginSteps(folderWith({ '.prettierrc': { printWidth: 40 }, 'vite.config.js': before }));
    expect(step).toMatchObject({ text: expect.stringContaining(after) });
  });
});
