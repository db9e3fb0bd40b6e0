import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { defaultLoaders } from 'cosmiconfig';
import { resolveCommand } from 'package-manager-detector/commands';
import { detect } from 'package-manager-detector/detect';
import type { DriveNeeds } from '../../shared/facts.ts';
import { isInstalled, manifestIn } from '../../shared/manifest.ts';
import { ancestorsOf } from '../../shared/paths.ts';
import type { FrameworkAdapter } from '../seams/framework.ts';
import type { ProjectRunner } from '../seams/test-runner.ts';
import { specOf } from './helper-versions.ts';

type Catalog = Record<string, string> | null;

interface PnpmWorkspace {
  catalog?: Catalog;
  catalogs?: Record<string, Catalog>;
}

/** What tests of a driven subject need, and cannot import from where `source` is. */
export function missingHelpers(needs: DriveNeeds, source: string, isTyped: boolean, runner: ProjectRunner): string[] {
  const needed = [
    ...needs.packages,
    ...(isTyped ? (needs.typings ?? []) : []),
    ...(needs.dom ? runner.domPackagesFor(source) : []),
  ];
  return needed.filter((name) => !isInstalled(name, source));
}

/** The command that adds them as development dependencies of the package around `folder`, and where to run it. */
export async function installationOf(
  packages: string[],
  folder: string,
  frameworks: FrameworkAdapter[],
): Promise<{ words: string[]; cwd: string }> {
  const cwd = ancestorsOf(folder).find((each) => existsSync(join(each, 'package.json'))) ?? folder;
  const agent = (await detect({ cwd }))?.agent ?? 'npm';
  const workspaceFile = agent.startsWith('pnpm')
    ? ancestorsOf(cwd)
        .map((each) => join(each, 'pnpm-workspace.yaml'))
        .find((path) => existsSync(path))
    : undefined;
  const { catalog = {}, catalogs = {} }: PnpmWorkspace =
    (workspaceFile && defaultLoaders['.yaml'](workspaceFile, readFileSync(workspaceFile, 'utf8'))) ?? {};
  const named = Object.entries({ '': catalog, ...catalogs }).filter(([title]) => /^[\w.-]*$/.test(title));
  const specs = packages.map((name) => {
    const [title] = named.find(([, versions]) => versions?.[name]) ?? [];
    // Vitest 4 has Vite as a dependency and as a peer, which Yarn 1 fails to link where there are two copies.
    if (name === 'vitest' && agent === 'yarn') return 'vitest@3';
    return title === undefined ? specOf(name, cwd, frameworks) : `${name}@catalog:${title}`;
  });
  // Both refuse to add to a workspace's root unless told to.
  const atRoot =
    workspaceFile === join(cwd, 'pnpm-workspace.yaml')
      ? ['-w']
      : agent === 'yarn' && 'workspaces' in manifestIn(cwd)
        ? ['-W']
        : [];
  const { command, args } = resolveCommand(agent, 'add', ['-D', ...atRoot, ...specs])!;
  return { words: [command, ...args], cwd };
}

export async function installCommand(
  packages: string[],
  source: string,
  frameworks: FrameworkAdapter[],
): Promise<string> {
  return (await installationOf(packages, dirname(source), frameworks)).words.join(' ');
}
