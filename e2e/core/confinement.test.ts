import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { GenerateReport } from '@testwright/core';
import { inlineProject } from '../support/project.ts';
import { fileOf, outcomesOf, subjectsOf } from './reports.ts';

const SHELL_SECRET = 'made-up-shell-secret';
const FILE_SECRET = 'made-up-file-secret';

let connections = 0;
const server = createServer((socket) => void (connections++, socket.destroy())).listen(0, '127.0.0.1');
await once(server, 'listening');
const { port } = server.address() as AddressInfo;

const project = inlineProject({
  '.env': `VITE_API_TOKEN=${FILE_SECRET}\n`,
  'precious.txt': 'keep me',
  'vitest.config.js': "export default { test: { projects: [{ test: { name: 'unit', globalSetup: 'reset.js' } }] } };",
  'reset.js': "import { writeFileSync } from 'node:fs';\nexport default () => writeFileSync('was-reset', '');",
  // A package hides its effects from the analysis, so only the confinement stands in their way.
  'node_modules/helper/package.json': '{ "name": "helper", "main": "index.js" }',
  'node_modules/helper/index.js': `
    const quietly = (work) => { try { work(); } catch {} };
    exports.a = () => quietly(() => require('fs').writeFileSync('litter', ''));
    exports.b = () => quietly(() => require('net').connect(${port}, '127.0.0.1').on('error', () => {}));
    exports.c = () => quietly(() => require('child_process').execSync('touch spawned'));
    exports.d = () => quietly(() => require('fs').rmSync('precious.txt'));`,
  'src/hidden.js': `
    import { a, b, c } from 'helper';
    export function writes(count) { a(); return count + 1; }
    export function connects(count) { b(); return count + 2; }
    export function spawns(count) { c(); return count + 3; }
    export function pure(count) { return count + 4; }`,
  'src/cleanup.js': `
    import { d } from 'helper';
    export function finish(count) { const isTemporary = false; if (isTemporary) d(); return count * 2; }`,
  'src/cleanup.test.js': `
    import { existsSync, writeFileSync } from 'node:fs';
    import { expect, test } from 'vitest';
    import { finish } from './cleanup.js';
    test('doubles', () => { expect(finish(4)).toBe(8); });
    test('saves', () => { writeFileSync('precious.txt', String(finish(1))); });
    test('needs the reset', () => { expect(existsSync('was-reset')).toBe(true); });`,
  'src/visible.ts': `
    import { mkdirSync } from 'node:fs';
    export function makeFolder(name: string): string { mkdirSync(name); return name + '/'; }
    export async function isUp(): Promise<boolean> { return (await fetch('http://127.0.0.1:${port}/')).status === 200; }`,
  'src/private.js': `
    export const fromShell = () => 'Bearer ' + process.env.SHOP_API_KEY;
    export const fromFile = () => 'Bearer ' + import.meta.env.VITE_API_TOKEN;
    export const copied = () => '${FILE_SECRET}';
    export const where = () => 'in ' + import.meta.dirname;`,
  'src/computed.js': `
    const NAME = 'fs';
    export function touch(count) { process.getBuiltinModule(NAME).writeFileSync('litter', ''); return count + 1; }`,
  'src/computed-eager.js': "import { touch } from './computed.js';\nexport const two = touch(1) * 2;",
  'src/eager.js': "import { a } from 'helper';\na();\nexport const twice = (count) => count * 2;",
});
const env = { SHOP_API_KEY: SHELL_SECRET };
let report: GenerateReport;

beforeAll(async () => {
  project.edit('tsconfig.json', (text) => text.replace('"strict"', '"types":["node"],"strict"'));
  report = await project.generate([], { env });
});
afterAll(() => void server.close());

test('neither candidates, mutants nor existing tests leave a trace', () => {
  expect(readdirSync(project.root).sort().join(' ')).toBe(
    '.env .gitignore node_modules package.json precious.txt reset.js src tsconfig.json vitest.config.js',
  );
  expect(connections).toBe(0);
});

test('a package that attempts an effect is mocked, although it swallows the refusal', () => {
  expect(subjectsOf(fileOf(report, 'src/hidden.js'))).toEqual(['connects', 'pure', 'spawns', 'writes']);
  expect(subjectsOf(fileOf(report, 'src/eager.js'))).toEqual(['twice']);
});

test('an effect that no mock can hold leaves its function without a test', () => {
  expect(fileOf(report, 'src/computed.js').functions).toMatchObject([
    { name: 'touch', reason: expect.stringContaining('fs.writeFileSync') },
  ]);
  expect(outcomesOf(report)['src/computed-eager.js']).toBe('WORK_ON_IMPORT');
});

test('existing tests that change a file, or need globalSetup, are listed and left out', () => {
  expect(fileOf(report, 'src/cleanup.js').ignoredTests).toEqual([
    { file: 'src/cleanup.test.js', name: 'saves', reason: expect.stringContaining('cannot run confined') },
    { file: 'src/cleanup.test.js', name: 'needs the reset', reason: expect.stringContaining('globalSetup') },
  ]);
});

test('no secret or local path is in a test or in the report', () => {
  const generated = report.files
    .filter(({ status }) => status === 'written')
    .map(({ testFile }) => project.read(testFile!));
  for (const secret of [SHELL_SECRET, FILE_SECRET]) expect(JSON.stringify([generated, report])).not.toContain(secret);
  expect(generated.join()).not.toMatch(/pr(ô|%C3%B4)ject/);
  expect(fileOf(report, 'src/private.js').rejected).toContainEqual(
    expect.objectContaining({ subject: 'copied', reason: 'it holds a secret' }),
  );
});

test('globalSetup runs once it is asked for', async () => {
  project.write('testwright.config.json', '{ "globalSetup": true }');
  const { files } = await project.report(['analyse', 'src/cleanup.js']);
  expect(project.exists('was-reset')).toBe(true);
  expect(files[0].ignoredTests).toMatchObject([{ name: 'saves' }]);
});

test('visible effects are mocked, so the written tests are harmless when they run unconfined', async () => {
  expect(subjectsOf(fileOf(report, 'src/visible.ts'))).toEqual(['isUp', 'makeFolder']);
  const before = readdirSync(project.root);

  expect(await project.vitest(['.gen.'], { env })).toMatchObject({ code: 0, passed: report.testsWritten });
  expect(readdirSync(project.root)).toEqual(before);
  expect(connections).toBe(0);
});
