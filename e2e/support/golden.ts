import { join } from 'node:path';
import type { ExpectStatic } from 'vitest';

/**
 * Compares files of a project with their copies in e2e/golden/expected/<folder>. `vitest --update` records them anew.
 * `expect` comes from the test's context, since the global one cannot tell concurrent tests apart.
 */
export async function expectGolden(
  expect: ExpectStatic,
  folder: string,
  project: { read(name: string): string },
  names: string[],
): Promise<void> {
  for (const name of names) {
    // The suffix keeps Vitest, the linter and the formatter away from the copies.
    const golden = join(import.meta.dirname, '../golden/expected', folder, `${name}.golden`);
    await expect.soft(project.read(`src/${name}`), name).toMatchFileSnapshot(golden);
  }
}
