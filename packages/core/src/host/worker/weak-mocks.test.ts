import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { holdMocksWeakly } from './weak-mocks.ts';

test('a mock that nothing reaches is freed, and the others are still reset', async () => {
  holdMocksWeakly(vi.fn);
  const kept = vi.fn().mockReturnValue(1);
  const dropped = new WeakRef(vi.fn());
  await new Promise(setImmediate);
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  vi.resetAllMocks();

  expect(dropped.deref()).toBeUndefined();
  expect(kept()).toBeUndefined();
});
