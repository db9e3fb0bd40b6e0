import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type * as Vite from 'vite';
import { TestwrightError } from './errors.ts';

export interface VitestPackage {
  manifest: string;
  version: string;
}

/** The Vitest that code in `folder` gets, of whatever version. */
export function installedVitest(folder: string): VitestPackage | undefined {
  const require = createRequire(import.meta.url);
  try {
    const manifest = require.resolve('vitest/package.json', { paths: [folder] });
    return { manifest, version: (require(manifest) as VitestPackage).version };
  } catch {
    return undefined;
  }
}

/** The manifest of the project's Vitest, or of the one beside this package when the project has none. */
export function vitestManifest(root: string): string {
  try {
    return createRequire(import.meta.url).resolve('vitest/package.json', {
      paths: [root, fileURLToPath(new URL('.', import.meta.url))],
    });
  } catch (cause) {
    throw new TestwrightError(
      'VITEST_UNUSABLE',
      `Vitest is not installed in ${root}. Add vitest 4.1 or 5 as a dev dependency.`,
      { cause },
    );
  }
}

export function importVite(root: string): Promise<typeof Vite> {
  return import(pathToFileURL(createRequire(vitestManifest(root)).resolve('vite')).href) as Promise<typeof Vite>;
}
