// Runs the built package with Node for Windows under Wine: generates tests for small projects, and runs them.
// Needs Debian's wine and binutils-mingw-w64-x86-64, and a node.exe such as the one in conda-forge's win-64 nodejs package.
// Run it with: npm run build && npx tsx tools/wine-check.ts path/to/node.exe [vitest|jest|node]...
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { GenerateReport } from '@testwright/core';

interface Fixture {
  packages: string[];
  files: Record<string, string>;
  /** The functions that must get tests. */
  tested: string[];
  /** Node's arguments for running the tests. */
  test: string[];
}

const FIXTURES: Record<string, Fixture> = {
  vitest: {
    packages: ['vitest@4.1', 'typescript@5.9', '@types/node@22', 'express@5', 'supertest@7'],
    files: {
      'package.json': '{ "type": "module", "scripts": { "test": "vitest" } }',
      'tsconfig.json': '{ "compilerOptions": { "strict": true, "module": "preserve", "target": "esnext" } }',
      'src/limit.ts': 'export const max = 10;',
      'src/notes.ts': `import { readFileSync } from 'node:fs';
        export function title(path: string): string { return readFileSync(path, 'utf8').toUpperCase(); }`,
      'src/clamp.ts': `import { max } from './limit';
        export function clamp(n: number): number { return n > max ? max : n; }
        export function isEven(n: number): boolean { return n % 2 === 0; }`.replaceAll('\n', '\r\n'),
      'src/clamp.test.ts': `import { expect, test } from 'vitest';
        import { isEven } from './clamp';
        test('even', () => expect([1, 2].map(isEven)).toEqual([false, true]));`,
      'src/app.js': `import express from 'express';
        export const app = express();
        app.get('/health', (request, response) => response.json({ isUp: true }));`,
    },
    tested: ['title', 'clamp', 'app'],
    test: ['../node_modules/vitest/vitest.mjs', 'run'],
  },
  jest: {
    packages: ['jest@29'],
    files: {
      'package.json':
        '{ "scripts": { "test": "jest" }, "jest": { "moduleNameMapper": { "^@/(.*)": "<rootDir>/src/$1" } } }',
      'src/limits.js': 'module.exports = { MAX: 10 };',
      'src/clamp.js': "const { MAX } = require('@/limits');\nexports.clamp = (n) => (n > MAX ? MAX : n);",
    },
    tested: ['clamp'],
    test: ['../node_modules/jest/bin/jest.js'],
  },
  node: {
    packages: [],
    files: {
      'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }',
      'src/sign.js': 'export const sign = (n) => (n < 0 ? -1 : 1);',
    },
    tested: ['sign'],
    test: ['--test'],
  },
};

const [nodeExe, ...chosen] = process.argv.slice(2);
assert.ok(nodeExe, 'Give the path of node.exe.');
const fixtures = Object.entries(FIXTURES).filter(([name]) => chosen.length === 0 || chosen.includes(name));
assert.ok(fixtures.length > 0, `Choose among ${Object.keys(FIXTURES).join(', ')}.`);
const home = mkdtempSync(join(tmpdir(), 'testwright-wine-'));
const env = { ...process.env, WINEPREFIX: join(home, 'prefix'), WINEDEBUG: '-all' };
const installation = join(env.WINEPREFIX, 'drive_c', 'My Projects');

/** Node under Wine cannot use the pipes of a Linux process, so its streams are files. */
function node(cwd: string, args: string[]): string {
  const paths = ['in', 'out', 'err'].map((name) => join(home, name));
  const stdio = paths.map((path) => openSync(path, 'w+'));
  const { status } = spawnSync('wine', [resolve(nodeExe!), ...args], { cwd, env, stdio });
  stdio.forEach((fd) => closeSync(fd));
  const [, stdout, stderr] = paths.map((path) => readFileSync(path, 'utf8'));
  assert.equal(status, 0, `node ${args.join(' ')} failed in ${cwd}:\n${stdout}${stderr}`);
  return stdout!;
}

function write(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

execFileSync('wine', ['winecfg', '-v', 'win10'], { env, stdio: 'ignore' });
// Programs in Rust and Go, such as Vite's bundlers, need this function, which Wine 8 has only under an older name.
write(home, { 'random.def': 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' });
const library = join(env.WINEPREFIX, 'drive_c/windows/system32/bcryptprimitives.dll');
execFileSync('x86_64-w64-mingw32-ld', ['-shared', '-e', '0', '-o', library, join(home, 'random.def')]);
write(installation, { 'package.json': '{ "private": true }' });
const npm = (cwd: string | URL, ...args: string[]): string =>
  execFileSync('npm', [...args, '--silent', '--ignore-scripts'], { cwd, encoding: 'utf8' }).trim();
const tarball = join(home, npm(new URL('..', import.meta.url), 'pack', '--pack-destination', home));
const packages = fixtures.flatMap(([, fixture]) => fixture.packages);
npm(installation, 'install', '--prefer-offline', '--no-audit', '--os=win32', '--cpu=x64', tarball, ...packages);
console.log(`Node ${node(home, ['-p', 'process.version + " on " + process.platform']).trim()}, in ${installation}`);

for (const [name, { files, tested, test }] of fixtures) {
  const project = join(installation, name);
  write(project, { ...files, 'testwright.config.json': '{ "effort": 0.2 }' });
  const output = node(project, ['../node_modules/testwright/dist/cli.js', 'generate', '--json']);
  const report = JSON.parse(output) as GenerateReport;
  const subjects = report.files.flatMap(({ tests }) => tests.map(({ subject }) => subject));
  assert.deepEqual(
    report.files.flatMap(({ problem, ignoredTests }) => [problem ?? [], ignoredTests].flat()),
    [],
  );
  for (const subject of tested)
    assert.ok(
      subjects.some((each) => each.endsWith(subject)),
      `${subject} got no test:\n${output}`,
    );
  node(project, test);
  console.log(`${name}: ${report.testsWritten} tests written, and they pass.`);
}
// After a failure, the projects stay to be looked at.
rmSync(home, { recursive: true, force: true });
