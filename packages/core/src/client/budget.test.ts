import { expect, test, vi } from 'vitest';
import { blankFileReport, totalOf } from '../shared/reports/totals.ts';
import { runWithinBudget } from './budget.ts';
import { checkFailuresOf } from './reports/check.ts';

const never = () => new Promise<never>(() => {});
const stuckEngine = () => ({ root: '/app', close: never, release: vi.fn() });

test.concurrent('an engine that is blocked is left behind, and the files that it finished are reported', async () => {
  const engine = stuckEngine();
  const tests = [{ subject: 'add', name: 'adds', author: 'search' }];
  const report = await runWithinBudget(engine, { budget: 0.05 }, {}, (_, { onEvent }) => {
    onEvent!({ type: 'planned', files: ['b.ts', 'a.ts'] });
    onEvent!({ type: 'file-finished', source: 'b.ts', report: { ...blankFileReport('b.ts', 'written'), tests } });
    return never();
  });
  expect(report).toMatchObject({ testsWritten: 1, files: [{ status: 'deferred' }, { status: 'written' }] });
  expect(report.seconds).toBeLessThan(2.05);
  expect(engine.release).toHaveBeenCalled();
});

test.concurrent('a run that never got past start-up fails the check', async () => {
  const report = await runWithinBudget(stuckEngine(), { budget: 0.05 }, {}, never);
  expect(checkFailuresOf(report)).toEqual([expect.stringContaining('The time ran out before any file')]);
});

test.concurrent("the engine's own report is kept when it is slow to close", async () => {
  const own = totalOf('/app', [blankFileReport('a.ts', 'unchanged')]);
  expect(await runWithinBudget(stuckEngine(), { budget: 0.05 }, {}, async () => own)).toMatchObject({
    files: own.files,
  });
});

test('a run that ends early does not wait for its budget, however long', async () => {
  const engine = { ...stuckEngine(), close: vi.fn(async () => {}) };
  const report = await runWithinBudget(engine, { budget: 1e9 }, {}, async ({ deadline }) => {
    expect((deadline! - Date.now()) / 1000).toBeCloseTo(1e9, -2);
    await new Promise((resolve) => setTimeout(resolve, 10));
    return totalOf('/app', []);
  });
  expect(report.isUnplanned).toBeUndefined();
  expect(engine.close).toHaveBeenCalled();
});
