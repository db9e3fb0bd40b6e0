import type { TurnKeeper } from '@testwright/core/client';
import { configSchema, withDefaults } from '@testwright/core/config';
import pLimit, { type LimitFunction } from 'p-limit';
import type { GenTestsOptions } from './options.ts';

export interface SharedCaps {
  workers: number;
  turns: TurnKeeper;
}

/** One cap on workers, and one on each model server, for a whole batch. Where tasks disagree, the lowest holds. */
export function sharedCaps(options: GenTestsOptions[]): SharedCaps {
  const lowest = (key: 'workers' | 'modelConcurrency'): number | undefined =>
    options.flatMap((each) => each[key] ?? []).sort((a, b) => a - b)[0];
  const { workers } = withDefaults(configSchema.parse({ workers: lowest('workers') }));
  const workerLimit = pLimit(workers);
  const serverLimits = new Map<string, LimitFunction>();
  return {
    workers,
    turns(resource, work) {
      if (resource.kind === 'worker') return workerLimit(work);
      const capacity = lowest('modelConcurrency') ?? resource.capacity;
      const limit = serverLimits.get(resource.server) ?? pLimit(capacity);
      serverLimits.set(resource.server, limit);
      limit.concurrency = Math.min(limit.concurrency, capacity);
      return limit(work);
    },
  };
}
