import { NOTHING_OBSERVED, OutsideTouched } from '../boundary/observations.ts';
import type { Assessment } from '../mutation/assess.ts';
import type { TestFile } from '../project/discover.ts';
import type { Toolchain } from '../toolchain.ts';
import type { FileJob } from './author.ts';
import { prepareJob } from './prepare-job.ts';

const MAX_ROUNDS = 8;

/** Runs `work` on a file's job, and again with more mocks for as long as its searches touch the outside. */
export async function withinBoundary<T>(
  toolchain: Toolchain,
  test: TestFile,
  existing: string | undefined,
  first: Assessment,
  signal: AbortSignal,
  work: (job: FileJob) => Promise<T>,
): Promise<{ job: FileJob; result: T }> {
  let [assessment, observations] = [first, NOTHING_OBSERVED];
  for (let round = 1; ; round++) {
    const job = await prepareJob(toolchain, test, existing, assessment, signal);
    try {
      return { job, result: await work(job) };
    } catch (error) {
      if (!(error instanceof OutsideTouched)) throw error;
      observations = error.addTo(observations);
      const next = await toolchain.analyse(first.facts.path, observations);
      const mayMockMore = round < MAX_ROUNDS && mocksOf(next) !== mocksOf(assessment);
      assessment = { ...first, ...next, facts: { ...next.facts, mayMockMore } };
    }
  }
}

function mocksOf({ facts }: Pick<Assessment, 'facts'>): string {
  return JSON.stringify(facts.mockTargets.map(({ module, path }) => [module, path]));
}
