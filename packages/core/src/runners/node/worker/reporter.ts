import type { TestEvent } from 'node:test/reporters';
import { report } from '../../worker/confine.ts';

// oxlint-disable-next-line require-yield -- a reporter must be a generator, and this one prints nothing
export default async function* reporter(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const titles: string[] = [];
  for await (const { type, data } of events) {
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const error =
      type === 'test:fail' && !data.todo ? (data.details.error as Error & { failureType?: string }) : undefined;
    if (error?.failureType !== 'subtestsFailed')
      report({ titles: titles.slice(0, data.nesting + 1), failure: error?.message });
  }
}
