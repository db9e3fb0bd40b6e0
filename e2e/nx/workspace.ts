import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, inject } from 'vitest';
import { VITEST_VERSION } from '../support/install.ts';
import { inlineProject, type RunOptions } from '../support/project.ts';

const INSTALL = {
  npm: ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund'],
  pnpm: [fileURLToPath(new URL('../../node_modules/.bin/pnpm', import.meta.url)), 'install', '--prefer-offline'],
} as const;

export function tsconfig(compilerOptions: object = {}) {
  const base = { strict: true, target: 'es2022', lib: ['es2023'], module: 'preserve', types: [], skipLibCheck: true };
  return JSON.stringify({ compilerOptions: { ...base, ...compilerOptions }, include: ['src'] });
}

export function manifest(name: string, more: object = {}) {
  return JSON.stringify({ name, version: '1.0.0', private: true, type: 'module', ...more });
}

/** A monorepo with its own install of Nx and the packed product. Nothing above it can supply a missing package. */
export async function nxWorkspace(manager: keyof typeof INSTALL, files: Record<string, string>) {
  const nxVersion = process.env.E2E_NX ?? '24';
  const devDependencies = {
    testwright: `file:${inject('tarball')}`,
    nx: nxVersion,
    '@nx/devkit': nxVersion,
    vite: '8',
    vitest: VITEST_VERSION,
  };
  const workspace = inlineProject(
    {
      'package.json': manifest('root', { devDependencies, ...(manager === 'npm' && { workspaces: ['packages/*'] }) }),
      'pnpm-workspace.yaml': manager === 'pnpm' ? "packages:\n  - 'packages/*'\n" : null,
      'tsconfig.json': null,
      'nx.json': '{\n  // Ours.\n  "defaultBase": "main"\n}\n',
      '.gitignore': 'node_modules\ndist\n.nx\n',
      ...files,
    },
    dirname(inject('installation')),
  );
  const [command, ...args] = INSTALL[manager];
  expect(await workspace.run(command, args)).toMatchObject({ code: 0 });

  const bin = (name: string) => workspace.path(`node_modules/.bin/${name}`);
  async function nx(nxArgs: string[], { env, cwd }: RunOptions = {}) {
    const quiet = { NX_DAEMON: 'false', NX_NO_CLOUD: 'true', NX_ISOLATE_PLUGINS: 'false', FORCE_COLOR: '0' };
    const { code, stdout, stderr } = await workspace.run(bin('nx'), nxArgs, { cwd, env: { ...quiet, ...env } });
    return { code, output: stdout + stderr };
  }
  return { ...workspace, bin, nx };
}
