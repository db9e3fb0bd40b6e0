// What a project with no Vite config leaves to its tsconfig and its framework, and Vitest must be told.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { parseTsconfig, type TsConfigResult } from 'get-tsconfig';
import { codeFilesIn } from '../../../engine/project/code-files.ts';
import { aliasesFor, type ViteAlias } from '../../../engine/project/tsconfig-aliases.ts';
import { Tsconfigs } from '../../../engine/project/tsconfigs.ts';
import type { HostOverrides } from '../../../host/engine/vitest-host.ts';
import type { Settings } from '../../../shared/config/schema.ts';
import { slash, workspaceRootOf } from '../../../shared/paths.ts';
import { installedVitest } from '../../../shared/vitest-package.ts';

export interface ImpliedConfig {
  aliases: ViteAlias[];
  /** Other keys of a Vite config, as plain data. */
  options: Record<string, object>;
}

/** Undefined when Vitest's defaults will do. */
export async function impliedConfigOf(root: string, settings: Partial<Settings>): Promise<ImpliedConfig | undefined> {
  const files = await codeFilesIn(root);
  const tsconfigs = new Tsconfigs(workspaceRootOf(root), settings.tsconfig);
  const owners = files.map((file) => tsconfigs.ownerOf(slash(join(root, file)))?.path);
  const groups = [...new Set(owners)]
    .filter((path) => path !== undefined)
    .map((path) => ({
      tsconfig: { path, config: parseTsconfig(path) },
      owned: files.filter((_, index) => owners[index] === path),
    }));
  const found = groups.flatMap(({ tsconfig, owned }) => aliasesFor(root, tsconfig, owned));
  // Vite takes the first that matches.
  const aliases = [...new Map(found.map((alias) => [alias.name, alias])).values()].sort(
    (a, b) => b.name.split('/').length - a.name.split('/').length || (a.name < b.name ? -1 : 1),
  );
  const leavesJsx = groups.find(
    ({ tsconfig, owned }) =>
      tsconfig.config.compilerOptions?.jsx === 'preserve' && owned.some((file) => /\.[jt]sx$/.test(file)),
  );
  const options = {
    ...(leavesJsx && jsxOptions(root, leavesJsx.tsconfig)),
    ...(namesPostCssPlugins(root) && { css: { postcss: { plugins: [] } } }),
  };
  return aliases.length > 0 || Object.keys(options).length > 0 ? { aliases, options } : undefined;
}

export function overridesFor(root: string, { aliases, options }: ImpliedConfig): HostOverrides {
  const alias = aliases.map(({ name, target }) => ({ find: name, replacement: slash(resolve(root, target)) }));
  return { options: {}, plugins: [{ name: 'testwright:implied', config: () => ({ ...options, resolve: { alias } }) }] };
}

/** Vite 8 changed compilers. The search may run on our own Vite, and the project's tests on an older one. */
function jsxOptions(root: string, { config }: TsConfigResult): ImpliedConfig['options'] {
  const source = config.compilerOptions?.jsxImportSource;
  const usesOxc = [import.meta.url, installedVitest(root)?.manifest ?? import.meta.url].map(
    (from) => parseInt((createRequire(from)('vite/package.json') as { version: string }).version) >= 8,
  );
  return {
    ...(usesOxc.includes(false) && { esbuild: { jsx: 'automatic', ...(source && { jsxImportSource: source }) } }),
    ...(usesOxc.includes(true) && { oxc: { jsx: { runtime: 'automatic', ...(source && { importSource: source }) } } }),
  };
}

/** Next.js takes a list of names, on which Vite does not start. */
function namesPostCssPlugins(root: string): boolean {
  return readdirSync(root)
    .filter((name) => /^(postcss\.config\.|\.postcssrc)/.test(name))
    .some((name) => /plugins["']?:\s*\[\s*["'[]/.test(readFileSync(join(root, name), 'utf8')));
}
