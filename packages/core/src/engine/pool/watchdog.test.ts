import { writeSync } from 'node:fs';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { HEARTBEAT_BYTES } from '../../shared/jobs/protocol.ts';
import { Watchdog, type Sampler } from './watchdog.ts';

const MIB = 2 ** 20;
const LIMIT_MS = 4000;

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** Watches as on a system where samples are dear. */
function watch(answer: Sampler['usageOf']) {
  const usageOf = vi.fn(answer);
  const watchdog = new Watchdog({ polls: 15, usageOf });
  const onOverrun = vi.fn();
  const stop = watchdog.watch(1, 100 * MIB, onOverrun);
  onTestFinished(() => (stop(), watchdog.close()));
  let count = 0;
  const beat = (mib = 1) =>
    writeSync(watchdog.fd, Int32Array.of(++count, 0, 0, LIMIT_MS, mib * 1024), 0, HEARTBEAT_BYTES, 0);
  beat();
  return { usageOf, onOverrun, beat };
}

const usingCpu = (share: number) => async () => ({ ctime: Date.now() * share, memory: MIB });

test('never samples a worker whose heart beats, and takes its memory from the beat', async () => {
  const { usageOf, onOverrun, beat } = watch(usingCpu(1));
  for (let second = 0; second < 30; second++, beat()) await vi.advanceTimersByTimeAsync(1000);
  expect(usageOf).not.toHaveBeenCalled();
  expect(onOverrun).not.toHaveBeenCalled();
  beat(101);
  await vi.advanceTimersByTimeAsync(100);
  expect(onOverrun).toHaveBeenCalledWith('memory');
});

test.each([
  ['spins', usingCpu(1)],
  ['sleeps', usingCpu(0)],
  ['cannot be sampled', () => Promise.reject(new Error('no such tool'))],
])('ends a silent worker that %s, after its limit and a few samples', async (_, answer) => {
  const { usageOf, onOverrun } = watch(answer);
  await vi.advanceTimersByTimeAsync(LIMIT_MS);
  expect(onOverrun).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(3000);
  expect(onOverrun).toHaveBeenCalledWith('time');
  expect(usageOf.mock.calls.length).toBeLessThanOrEqual(4);
});

test('gives a worker that waits for a core more time', async () => {
  const { onOverrun } = watch(usingCpu(0.2));
  await vi.advanceTimersByTimeAsync(LIMIT_MS * 4);
  expect(onOverrun).not.toHaveBeenCalled();
});

test('ends a silent worker that fills the memory', async () => {
  const { onOverrun } = watch(async () => ({ ctime: 0, memory: 101 * MIB }));
  await vi.advanceTimersByTimeAsync(1700);
  expect(onOverrun).toHaveBeenCalledWith('memory');
});

test('waits for one sample before it asks for the next', async () => {
  const { usageOf } = watch(() => new Promise(() => {}));
  await vi.advanceTimersByTimeAsync(10_000);
  expect(usageOf).toHaveBeenCalledTimes(1);
});
