import { APP_JOBS } from '../../app/jobs.ts';
import { CATCH_JOBS } from '../../catch/jobs.ts';
import { SCORE_JOBS } from '../../score/jobs.ts';
import { UPDATE_JOBS } from '../../update/jobs.ts';
import { exploreJob, refineJob } from '../../search/jobs.ts';
import { baseline } from './baseline.ts';
import { kill } from './kill.ts';
import { stability } from './stability.ts';

/** Everything that the engine can ask of a worker. Inputs and outputs are plain data. */
export const JOBS = {
  baseline,
  stability,
  kill,
  explore: exploreJob,
  refine: refineJob,
  ...APP_JOBS,
  ...CATCH_JOBS,
  ...SCORE_JOBS,
  ...UPDATE_JOBS,
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
