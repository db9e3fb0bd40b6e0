import type { TestFile } from '../project/discover.ts';
import { formatterFor } from '../write/formatter.ts';
import type { Workshop } from './workshop.ts';

/** Until then the worker is fetching its modules, which needs this thread. */
const HEAD_START_MS = 120;
const SAMPLE = "import { expect, it } from 'vitest';\nit('is', () => expect(1).toBe(1));\n";

/** The first type check and the first formatting are slow, so they are done while a worker searches. */
export function primeSoon(workshop: Workshop, source: string, test: TestFile): void {
  workshop.isWarm = true;
  const prime = async (): Promise<void> => {
    workshop.typeFaultsOf(source, test, SAMPLE);
    const format = await formatterFor(test.path, workshop.project.host.workspaceRoot, SAMPLE);
    await format(SAMPLE);
  };
  // A fault shows again, and is reported, when the real tests come.
  setTimeout(() => prime().catch(() => {}), HEAD_START_MS).unref();
}
