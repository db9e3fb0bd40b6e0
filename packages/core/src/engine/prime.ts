import { formatterFor } from './emit/formatter.ts';
import type { TestFile } from './project/discover.ts';
import type { Toolchain } from './toolchain.ts';

/** Until then the worker is fetching its modules, which needs this thread. */
const HEAD_START_MS = 120;
const SAMPLE = "import { expect, it } from 'vitest';\nit('is', () => expect(1).toBe(1));\n";

/** The first type check and the first formatting are slow, so they are done while a worker searches. */
export function primeSoon(toolchain: Toolchain, source: string, test: TestFile): void {
  toolchain.isWarm = true;
  const prime = async (): Promise<void> => {
    toolchain.typeFaultsOf(source, test, SAMPLE);
    const format = await formatterFor(test.path, toolchain.project.host.workspaceRoot, SAMPLE);
    await format(SAMPLE);
  };
  // A fault shows again, and is reported, when the real tests come.
  setTimeout(() => prime().catch(() => {}), HEAD_START_MS).unref();
}
