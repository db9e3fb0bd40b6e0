import type { Workshop } from '../engine/workshop.ts';
import { assess } from '../generate/assess.ts';
import { admit } from '../generate/admit.ts';
import { prepareJob, venueFor } from '../generate/prepare-job.ts';
import { searchAuthor } from '../search/author.ts';
import { formatterFor } from '../write/formatter.ts';

const MAX_CANDIDATES = 20;
const MAX_REHEARSAL_MUTANTS = 12;

/** Has workers ready for the next save. The first time, also takes a small file through every stage but the write. */
export async function warmUp(workshop: Workshop, signal: AbortSignal): Promise<void> {
  const { project, sandbox } = workshop;
  const sizeOf = (source: string): number => project.files.read(source)?.length ?? 0;
  const source = project.inventory.sources
    .toSorted((a, b) => sizeOf(a) - sizeOf(b))
    .slice(0, MAX_CANDIDATES)
    .find((each) => workshop.sources.instrumented(each).plan.functions.length > 0);
  const test = source === undefined ? undefined : project.testPaths.of(source);
  if (source === undefined || !test) return;
  const venue = venueFor(workshop, source, test, undefined);
  sandbox.warm(venue);
  sandbox.warm({ ...venue, isElsewhere: true });
  if (workshop.isWarm) return;
  workshop.isWarm = true;

  const whole = await assess(workshop, source, test, undefined, signal);
  const some = whole.plan.mutants.slice(0, MAX_REHEARSAL_MUTANTS).map(({ id }) => id);
  const assessment = { ...whole, alive: some, missing: some };
  const job = await prepareJob(workshop, test, undefined, assessment, signal);
  const format = await formatterFor(test.path, project.host.workspaceRoot, project.files.read(source)!);
  await admit(job, (await searchAuthor.write(job)).candidates, assessment, undefined, format);
}
