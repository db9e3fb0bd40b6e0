import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { jestProgramOf } from './program.ts';
import { asConfigFile, needsResolvedConfig, type ShownConfig } from './resolved-config.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-jest-')));
const installed = (path: string): string => join(root, 'node_modules', path);
for (const path of ['jest/bin/jest.js', 'react-scripts/scripts/test.js', '@craco/craco/scripts/test.js']) {
  mkdirSync(dirname(installed(path)), { recursive: true });
  writeFileSync(installed(path), '');
}
afterAll(() => rmSync(root, { recursive: true }));

test.each([
  ['', 'jest/bin/jest.js', []],
  ['tsc && jest -i --config=unit.json', 'jest/bin/jest.js', ['--config', join(root, 'unit.json')]],
  ['react-scripts test --env node', 'react-scripts/scripts/test.js', ['--env=node', '--watchAll=false']],
  ['craco test', '@craco/craco/scripts/test.js', ['--watchAll=false']],
])('the script %j runs %s', (script, program, args) => {
  expect(jestProgramOf(root, script)).toMatchObject({ program: installed(program), args });
});

test("next/jest's config is handed back to Jest in the form that it reads", () => {
  const transformer = installed('next/dist/build/swc/jest-transformer.js');
  const shown: ShownConfig = {
    transform: [['\\.ts$', transformer, { isEsmProject: false }]],
    moduleNameMapper: [['\\.css$', '/stub.js']],
    testMatch: [],
  };
  expect(needsResolvedConfig(shown)).toBe(true);
  expect(needsResolvedConfig({ ...shown, transform: [['\\.ts$', installed('ts-jest/dist/index.js')]] })).toBe(false);
  expect(asConfigFile(shown)).toStrictEqual({
    transform: { '\\.ts$': [transformer, { isEsmProject: false }] },
    moduleNameMapper: { '\\.css$': '/stub.js' },
  });
});
