import { afterEach, expect, test, vi } from 'vitest';
import { Timers } from './timers.ts';

vi.mock('../../host/worker/vitest.ts', () => ({ real: { now: Date.now, clearTimeout } }));
afterEach(() => void vi.unstubAllGlobals());

test('a pending animation frame is cancelled with the timers', () => {
  const pending = new Set<number>();
  vi.stubGlobal('requestAnimationFrame', () => pending.add(7) && 7);
  vi.stubGlobal('cancelAnimationFrame', (frame: number) => pending.delete(frame));
  vi.stubGlobal('setTimeout', setTimeout).stubGlobal('setInterval', setInterval);
  const timers = new Timers();
  timers.watch();

  expect(Reflect.get(globalThis, 'requestAnimationFrame')(() => {})).toBe(7);
  timers.clear();
  expect([...pending]).toEqual([]);
});
