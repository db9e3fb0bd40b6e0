import { FileProblem } from '../../../shared/file-problem.ts';
import type { FileJob } from '../author.ts';
import { search } from './author.ts';

/** For an author that runs no search: finds the mocks and the order of imports that one would, if there may be any. */
export async function settleSkeleton(job: FileJob): Promise<void> {
  if (!job.facts.mayMockMore && job.entries.length === 0) return;
  await search({ ...job, alive: [] }).catch((error: unknown) => {
    if (!(error instanceof FileProblem)) throw error;
  });
}
