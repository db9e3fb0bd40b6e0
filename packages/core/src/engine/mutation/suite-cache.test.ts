import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Files } from '../../shared/files.ts';
import type { Baseline } from '../../shared/jobs/baseline.ts';
import { slash } from '../../shared/paths.ts';
import { Store } from '../../shared/store.ts';
import type { Project } from '../project/project.ts';
import { SuiteCache } from './suite-cache.ts';
import type { SuiteRunner, SuiteText } from './suite-runner.ts';

const { signal } = new AbortController();
const TRIAL = { source: '/cart.ts', mutant: 0, tests: [0], isStatic: false };
const KILL = { how: 'failed', test: 0 };

/** A suite whose run reads `data.json`, and a runner that only counts. */
function setUp(found: Partial<Baseline> = {}) {
  const root = slash(mkdtempSync(join(tmpdir(), 'suite-cache-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const suite = { path: `${root}/cart.test.ts`, text: 'whole' } as SuiteText;
  const data = `${root}/data.json`;
  writeFileSync(suite.path, suite.text);
  writeFileSync(data, '1');
  const files = new Files();
  const project = {
    files,
    host: { root, workspaceRoot: root },
    store: new Store(root, root),
    inventory: { sources: [] },
    nameOf: (path: string) => path,
    fingerprintOf: async () => 'imports',
  } as unknown as Project;
  const trace = vi.fn(async () => ({ baseline: { tests: [], inputs: { files: [data] }, ...found } }));
  const run = async () => ({ kills: [{ trial: 0, ...KILL }], unjudged: [], unstable: [] });
  const runner = vi.fn(async () => ({ trace, run, confirm: async () => ({}) }) as unknown as SuiteRunner);
  const newCache = (): SuiteCache => new SuiteCache(project, runner);
  const restore = (text = suite) => newCache().restore(text, signal, async () => 'notes');
  async function saveKill(): Promise<void> {
    const results = await restore();
    await results.run([TRIAL]);
    newCache().save(results);
  }
  function changeData(): void {
    writeFileSync(data, '22');
    files.refresh();
  }
  return { suite, data, trace, runner, newCache, restore, saveKill, changeData };
}

test('an unmutated run is shared until a file that it read changes', async () => {
  const { suite, trace, newCache, changeData } = setUp();
  const cache = newCache();
  await Promise.all([cache.traceOf(suite), cache.traceOf(suite)]);
  cache.noteRefresh();
  await cache.traceOf(suite);
  expect(trace).toHaveBeenCalledTimes(1);

  changeData();
  cache.noteRefresh();
  await cache.traceOf(suite);
  expect(trace).toHaveBeenCalledTimes(2);
});

test('a file and a part of it each keep a run of their own', async () => {
  const { suite, trace, newCache } = setUp();
  const cache = newCache();
  for (const text of ['whole', 'part', 'whole', 'part']) await cache.traceOf({ ...suite, text });

  expect(trace).toHaveBeenCalledTimes(2);
});

test('saved results come back without a runner, until the text or an input changes', async () => {
  const { suite, runner, restore, saveKill, changeData } = setUp();
  await saveKill();
  runner.mockClear();
  const restored = await restore();
  expect([restored.resultOf(TRIAL), restored.record.notes, restored.isReused]).toEqual([KILL, 'notes', true]);
  expect(runner).not.toHaveBeenCalled();

  expect((await restore({ ...suite, text: 'part' })).resultOf(TRIAL)).toBeUndefined();
  changeData();
  expect((await restore()).resultOf(TRIAL)).toBeUndefined();
});

test('an opened suite has no result from disk or from an earlier opening', async () => {
  const { suite, newCache, saveKill } = setUp();
  await saveKill();
  const cache = newCache();
  await (await cache.open(suite, signal)).run([TRIAL]);

  expect((await cache.open(suite, signal)).resultOf(TRIAL)).toBeUndefined();
});

test('a file that did not load is not saved', async () => {
  const { restore, saveKill } = setUp({ loadFailure: { kind: 'error', message: 'no database' } });
  await saveKill();

  expect((await restore()).isReused).toBe(false);
});

test('an input that cannot be read does not stop the run', async () => {
  const { data, restore, saveKill } = setUp();
  rmSync(data);
  symlinkSync(data, data);
  await saveKill();

  expect((await restore()).resultOf(TRIAL)).toEqual(KILL);
});
