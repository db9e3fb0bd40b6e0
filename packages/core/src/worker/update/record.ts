import { RECORDER, type RecordInput, type SuiteObservation, type TestObservation } from '../../shared/jobs/record.ts';
import { PATIENT } from '../mutation/baseline.ts';
import { watchErrors } from '../runtime/crashes.ts';
import type { Driver } from '../runtime/driver.ts';
import { Suite } from '../runtime/suite.ts';
import { Recorder } from './recorder.ts';

/** Runs a test file whose generated tests report to a recorder, and gives what each test saw. */
async function record(driver: Driver, { testFile, hiddenMembers, fatal }: RecordInput): Promise<SuiteObservation> {
  driver.forget([testFile]);
  const suite = await Suite.collect(driver, testFile);
  if (suite.loadFailure) return { loadFailure: suite.loadFailure, tests: [] };

  const recorder = new Recorder(hiddenMembers);
  const stopWatching = recorder.watchSurroundings();
  const stopNoting = watchErrors();
  Reflect.set(globalThis, RECORDER, recorder);
  try {
    const tests: TestObservation[] = [];
    for (const index of suite.runnable) {
      const isDeadly = fatal.some(({ kind, id }) => kind === 'test' && id === index);
      const [run] = isDeadly ? [] : await suite.run([index], { limits: () => PATIENT });
      const failure = isDeadly ? ({ kind: 'timeout', message: 'it hung or ran out of memory' } as const) : run?.failure;
      tests.push({ titles: suite.titlesOf(index), ...recorder.take(), failure });
    }
    return { tests };
  } finally {
    Reflect.deleteProperty(globalThis, RECORDER);
    stopWatching();
    stopNoting();
  }
}

export const UPDATE_JOBS = { record };
