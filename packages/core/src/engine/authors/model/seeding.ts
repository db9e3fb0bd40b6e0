import { parse } from '../../../shared/syntax/nodes.ts';
import { ExampleReader } from '../../analysis/examples.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { Authored, FileJob } from '../author.ts';
import { CALLS, search } from '../search/author.ts';
import type { TestScope } from '../written/scope.ts';
import { withHelpersInlined } from './inlining.ts';

/** The full search has run already, and this one starts from inputs that are close to its mutants. */
const SHARE_OF_EFFORT = 0.25;

/** Searches again from the inputs in the model's tests, which may be good even where the test was not. */
export async function searchFrom(
  tests: Candidate[],
  mutants: number[],
  job: FileJob,
  scope: TestScope,
): Promise<Authored | undefined> {
  const { facts, skeleton, settings } = job;
  const reader = new ExampleReader(facts.subjects.filter(CALLS.takes), (name) => scope.bindings.get(name)?.of);
  const seeds = tests.flatMap((test) =>
    reader.fromCode(parse(skeleton.testFile, withHelpersInlined(skeleton.testFile, skeleton.print(test)))),
  );
  if (seeds.length === 0 || mutants.length === 0) return undefined;
  const effort = settings.effort * SHARE_OF_EFFORT;
  return search({ ...job, alive: mutants, settings: { ...settings, effort } }, seeds);
}
