// Packs the product and installs it as a user would, once for all end-to-end tests.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    /** A folder with the product, Vitest and TypeScript installed. Projects made inside it resolve those. */
    installation: string;
    tarball: string;
  }
}

export const VITEST_VERSION = process.env.E2E_VITEST ?? '4.1';

export function npmInstall(cwd: string, packages: string[]): void {
  execFileSync('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', '--save-dev', ...packages], { cwd });
}

export default function install({ provide, config }: TestProject): () => Promise<void> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-e2e-')));
  const packed = execFileSync('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', folder], {
    cwd: config.root,
    encoding: 'utf8',
  });
  const tarball = join(folder, packed.trim().split('\n').at(-1)!);
  const installation = join(folder, 'installation');
  mkdirSync(installation);
  writeFileSync(join(installation, 'package.json'), '{ "private": true }');
  const nodeTypes = `@types/node@${parseInt(process.versions.node)}`;
  npmInstall(installation, [tarball, `vitest@${VITEST_VERSION}`, 'typescript@5.9', nodeTypes]);
  provide('installation', installation);
  provide('tarball', tarball);
  // Removing several installs takes long, and Vitest must go on answering its workers meanwhile.
  return async () => void (process.env.E2E_KEEP || (await rm(folder, { recursive: true, force: true })));
}
