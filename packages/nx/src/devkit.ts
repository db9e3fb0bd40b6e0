import type * as Devkit from '@nx/devkit';
import { TestwrightError } from '@testwright/core/client';

/**
 * The workspace's own, which one made by `nx init` may lack. It is not declared as an optional peer, since npm would then
 * hold every project to the TypeScript versions that the newest Nx accepts.
 */
export function importDevkit(): Promise<typeof Devkit> {
  return import('@nx/devkit').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new TestwrightError(
      'BAD_CONFIG',
      "Testwright's Nx generator needs @nx/devkit. Add it as a dev dependency, at the same version as nx, or run `testwright init`.",
      { cause },
    );
  });
}
