import { profileFor } from '../../engine/authors/prepare-job.ts';
import { searchAuthor } from '../../engine/authors/search/author.ts';
import { withinBoundary } from '../../engine/authors/within-boundary.ts';
import { formatterFor } from '../../engine/emit/formatter.ts';
import { admit } from '../../engine/gate/admit.ts';
import { assess } from '../../engine/mutation/assess.ts';
import type { Toolchain } from '../../engine/toolchain.ts';

const MAX_CANDIDATES = 20;
const MAX_REHEARSAL_MUTANTS = 12;

/** Has workers ready for the next save. The first time, also takes a small file through every stage but the write. */
export async function warmUp(toolchain: Toolchain, signal: AbortSignal): Promise<void> {
  const { project, sandbox } = toolchain;
  const sizeOf = (source: string): number => project.files.read(source)?.length ?? 0;
  const source = project.inventory.sources
    .toSorted((a, b) => sizeOf(a) - sizeOf(b))
    .slice(0, MAX_CANDIDATES)
    .find((each) => toolchain.sources.instrumented(each).plan.functions.length > 0);
  const test = source === undefined ? undefined : project.testPaths.of(source);
  if (source === undefined || !test) return;
  const profile = await profileFor(toolchain, source, test, undefined);
  sandbox.warm(profile);
  sandbox.warm({ ...profile, isElsewhere: true });
  if (toolchain.isWarm) return;
  toolchain.isWarm = true;

  const whole = await assess(toolchain, source, test, undefined, signal);
  const some = whole.plan.mutants.slice(0, MAX_REHEARSAL_MUTANTS).map(({ id }) => id);
  const assessment = { ...whole, alive: some, missing: some };
  const { job, result } = await withinBoundary(toolchain, test, undefined, assessment, signal, (each) =>
    searchAuthor.write(each),
  );
  const format = await formatterFor(test.path, project.host.workspaceRoot, project.files.read(source)!);
  await admit(job, result.candidates, assessment, undefined, format);
}
