// Installs the built package as a user gets it, without our lockfile. It needs the registry, so it is not in the suite.
// Run it after a build with: npx tsx tools/check-install.ts [--all] [part of a check's name]
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { GenerateReport } from '@testwright/core';

const MIN_AGE_DAYS = 90;
const NPM = ['npm', 'install', '--engine-strict', '--ignore-scripts', '--no-audit', '--no-fund'];
/** What a project that has not been upgraded for years holds. */
const OLD_STACK = { nx: '17.2.6', '@nx/devkit': '17.2.6', vitest: '2.1.4', vite: '5.2.11', '@types/node': '18' };
const VERSION = /\d+\.\d+\.\d+/g;

const { values, positionals } = parseArgs({ options: { all: { type: 'boolean' } }, allowPositionals: true });
const repository = join(import.meta.dirname, '..');
const { engines, dependencies, files } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8')) as {
  engines: { node: string };
  files: string[];
  dependencies: Record<string, string>;
};
const scratch = mkdtempSync(join(tmpdir(), 'testwright-install-'));
const registry = run(scratch, 'npm', 'config', 'get', 'registry').trim();
const npx = (name: string, bin: string): string[] => ['npx', '--yes', `--package=${name}`, '--', bin];

function run(cwd: string, ...[command, ...args]: string[]): string {
  return execFileSync(command!, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

function check(name: string, manifest: Record<string, object>, work: (project: string) => void): void {
  if (!name.includes(positionals[0] ?? '')) return;
  const project = mkdtempSync(join(scratch, 'project-'));
  const devDependencies = { testwright: 'file:../testwright.tgz', vitest: '4.1', ...manifest.devDependencies };
  const json = { name: 'project', private: true, type: 'module', ...manifest, devDependencies };
  writeFileSync(join(project, 'package.json'), JSON.stringify(json));
  mkdirSync(join(project, 'src'));
  writeFileSync(join(project, 'src/clamp.js'), 'export const clamp = (n) => (n > 10 ? 10 : n);\n');
  work(project);
  console.log(`ok ${name}`);
}

function generates(project: string): void {
  const cli = ['node', 'node_modules/testwright/dist/cli.js'];
  run(project, ...cli, 'init', '--yes');
  const report = JSON.parse(run(project, ...cli, 'generate', '--json', '--report', 'report.html')) as GenerateReport;
  assert.ok(report.testsWritten > 0, JSON.stringify(report.files));
  run(project, 'node', 'node_modules/vitest/vitest.mjs', 'run');
}

try {
  // Not `npm pack`, which would build again.
  run(repository, 'tar', 'czf', join(scratch, 'testwright.tgz'), '--transform=s,^,package/,', 'package.json', ...files);

  // npm would step back to a release that fits the Node version. pnpm takes the newest, as Yarn does.
  const pnpm = [join(repository, 'node_modules/.bin/pnpm'), 'install', '--config.engine-strict=true'];
  for (const node of engines.node.match(VERSION)!)
    check(`the newest dependencies run on Node ${node}`, {}, (project) => {
      run(project, ...pnpm, '--lockfile-only', `--config.node-version=${node}`);
    });

  check(
    `npm resolves beside old tools, with no release younger than ${MIN_AGE_DAYS} days`,
    { devDependencies: OLD_STACK },
    (project) => {
      const before = new Date(Date.now() - MIN_AGE_DAYS * 86_400_000).toISOString();
      run(project, ...NPM, '--package-lock-only', `--before=${before}`);
    },
  );

  check(
    'npm resolves beside a tool that holds TypeScript back',
    { devDependencies: { typescript: '^5.8.3', '@typescript-eslint/parser': '8.32.0' } },
    (project) => {
      // A lockfile from before Testwright came is what npm cannot leave.
      run(project, 'npm', 'pkg', 'delete', 'devDependencies.testwright');
      run(project, ...NPM, '--package-lock-only');
      run(project, ...NPM, '--package-lock-only', '--save-dev', '../testwright.tgz');
    },
  );

  const floors = Object.entries(dependencies).map(([name, range]) => [name, range.match(VERSION)![0]]);
  check('it works on the oldest version of each dependency', { overrides: Object.fromEntries(floors) }, (project) => {
    run(project, ...NPM);
    generates(project);
  });

  if (values.all) {
    check('pnpm', {}, (project) => {
      run(project, ...pnpm);
      generates(project);
    });
    check('Yarn 1', {}, (project) => {
      run(project, ...npx('yarn@1', 'yarn'), 'install', '--non-interactive', `--registry=${registry}`);
      generates(project);
    });
    check("Yarn 4 names Plug'n'Play, and works after the fix that it gives", {}, (project) => {
      const yarn = npx('@yarnpkg/cli-dist@4', 'yarn');
      run(project, ...yarn, 'config', 'set', 'npmRegistryServer', registry.replace(/\/$/, ''));
      run(project, ...yarn, 'install', '--no-immutable');
      const refusal = spawnSync(yarn[0]!, [...yarn.slice(1), 'testwright', 'generate'], { cwd: project });
      assert.match(String(refusal.stderr), /`yarn config set nodeLinker node-modules`/);
      run(project, ...yarn, 'config', 'set', 'nodeLinker', 'node-modules');
      run(project, ...yarn, 'install', '--no-immutable');
      generates(project);
    });
    check('Bun', {}, (project) => {
      run(project, ...npx('bun@1', 'bun'), 'install');
      generates(project);
    });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
