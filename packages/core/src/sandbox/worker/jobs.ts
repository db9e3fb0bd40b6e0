import { exploreJob, refineJob } from '../../search/jobs.ts';
import { baseline } from './baseline.ts';
import { kill } from './kill.ts';
import { stability } from './stability.ts';

/** Everything that the engine can ask of a worker. Inputs and outputs are plain data. */
export const JOBS = { baseline, stability, kill, explore: exploreJob, refine: refineJob };

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
