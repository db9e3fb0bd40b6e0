import type { JobInput, JobName, JobOutput } from '../../shared/jobs/jobs.ts';
import { catchJobs } from '../../worker/differential/jobs.ts';
import { baseline } from '../../worker/mutation/baseline.ts';
import { kill } from '../../worker/mutation/kill.ts';
import { SCORE_JOBS } from '../../worker/mutation/killing-tests.ts';
import { stability } from '../../worker/mutation/stability.ts';
import type { Driver } from '../../worker/runtime/driver.ts';
import { leaveUnwatched } from '../../worker/runtime/pollution.ts';
import { scenarioJobs } from '../../worker/scenarios/jobs.ts';
import { exploreJob, refineJob } from '../../worker/search/jobs.ts';
import { recordCalls } from '../../worker/seeds/record-calls.ts';
import { UPDATE_JOBS } from '../../worker/update/record.ts';
import { WORKER_FRAMEWORKS } from './frameworks.ts';

leaveUnwatched(WORKER_FRAMEWORKS.flatMap(({ volatileGlobals = [] }) => volatileGlobals));

export const JOBS: { [Name in JobName]: (driver: Driver, input: JobInput<Name>) => Promise<JobOutput<Name>> } = {
  baseline,
  stability,
  kill,
  recordCalls,
  explore: exploreJob,
  refine: refineJob,
  ...scenarioJobs(WORKER_FRAMEWORKS),
  ...catchJobs(WORKER_FRAMEWORKS),
  ...SCORE_JOBS,
  ...UPDATE_JOBS,
};
