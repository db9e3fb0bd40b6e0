import type { DriveNeeds } from '../../../shared/facts.ts';
import type { FileJob } from '../author.ts';

/** A framework's statements for `afterEach`. Where that hook is a global, its testing library registers them by itself. */
export function cleanUpsOf(
  { cleanUps = [] }: DriveNeeds,
  { skeleton, runner }: Pick<FileJob, 'skeleton' | 'runner'>,
): string[] {
  const usesGlobals = skeleton.dialect.importsFor(new Set(['afterEach'])).length === 0;
  // The host always has globals when it stands in for another runner.
  const hasGlobals = usesGlobals || (!runner.pipeline && skeleton.profile.project.config.globals);
  // Under `require`, a worker cannot repeat a package's hooks for each file.
  return hasGlobals && !skeleton.dialect.isCommonJs ? [] : cleanUps.map((of) => `${skeleton.nameOf(of)}();`);
}
