import { setImmediate } from 'node:timers/promises';
import type { Resource } from '@testwright/core/client';
import { expect, test } from 'vitest';
import type { GenTestsOptions } from './options.ts';
import { sharedCaps } from './shared-caps.ts';

const worker: Resource = { kind: 'worker' };
const model = (server: string, capacity: number): Resource => ({ kind: 'model', server, capacity });

test.each<[GenTestsOptions[], Resource[], number]>([
  [[{ workers: 5 }, {}, { workers: 3 }], [worker], 3],
  [[{}], [model('a', 4), model('a', 2)], 2],
  [[{}], [model('a', 1), model('b', 4)], 5],
  [[{ modelConcurrency: 3 }], [model('a', 1)], 3],
])('with %j, turns on %j run %d at a time', async (options, resources, expected) => {
  const { turns } = sharedCaps(options);
  let running = 0;
  const neverEnds = () => new Promise<void>(() => running++);
  for (let round = 0; round < 10; round++) for (const resource of resources) void turns(resource, neverEnds);
  await setImmediate();
  expect(running).toBe(expected);
});
