import { createRequire } from 'node:module';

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
