import { dirname } from 'node:path';
import { resolveCommand } from 'package-manager-detector/commands';
import { detect } from 'package-manager-detector/detect';
import { isInstalled } from '../skeleton/environment.ts';
import type { Drive } from './drive.ts';

/** Every package that Testwright may ever ask a user to install. */
export const HELPER_PACKAGES = [
  '@testing-library/react',
  '@testing-library/dom',
  'react-dom',
  'jsdom',
  'supertest',
  '@types/supertest',
] as const;

export type HelperPackage = (typeof HELPER_PACKAGES)[number];

/** What tests of this kind of subject need, and cannot import from where `source` is. */
export function missingHelpers(kind: Drive['kind'], source: string, isTyped: boolean): HelperPackage[] {
  const dom: HelperPackage[] = isInstalled('happy-dom', source) ? [] : ['jsdom'];
  const needed: HelperPackage[] =
    kind === 'component' || kind === 'hook'
      ? ['@testing-library/react', '@testing-library/dom', 'react-dom', ...dom]
      : ['supertest', ...(isTyped ? (['@types/supertest'] as const) : [])];
  return needed.filter((name) => !isInstalled(name, source));
}

/** The command that adds them as development dependencies, for the package manager in use at `source`. */
export async function installCommand(packages: HelperPackage[], source: string): Promise<string> {
  const manager = await detect({ cwd: dirname(source) });
  const { command, args } = resolveCommand(manager?.agent ?? 'npm', 'add', ['-D', ...packages])!;
  return [command, ...args].join(' ');
}
