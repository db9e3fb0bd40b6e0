import { nextTurn, vi } from '../../../host/worker/vitest.ts';
import { isImporting } from '../../../host/worker/modules.ts';

/** Lets pending promises and lazy imports finish, as a test's `vi.dynamicImportSettled` does, but mostly with no timer. */
export async function settle(work?: () => void): Promise<void> {
  work?.();
  await nextTurn();
  if (isImporting()) await vi.dynamicImportSettled();
}
