import { parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import { withSharedHelpers } from '../authors/written/shared-helpers.ts';
import { fold } from './fold.ts';
import { withTests } from './merge.ts';
import { withSharedFixtures, withSharedReplies } from './shared-hooks.ts';
import { withSharedSetUp } from './shared-set-up.ts';
import type { Skeleton } from './skeleton.ts';
import { generatedBlocksOf, hooksIn } from './test-file.ts';

/** Ways to write the same tests, the most readable first. The last is the one in which each test was proven. */
export async function layoutsOf(
  tests: TestCase[],
  skeleton: Skeleton,
  existing: string | undefined,
  isWellTyped: (text: string) => boolean,
): Promise<TestCase[][]> {
  if (tests.length === 0) return [];
  const folded = skeleton.dialect.hasTables ? fold(tests, skeleton.isTyped) : tests;
  const hooksOf = hooksByTitleIn(skeleton.testFile, existing);
  const isSetBy = (hooks: string, statement: string): boolean => skeleton.isIn(hooks, statement);
  const hooked = withSharedReplies(
    withSharedFixtures(withSharedHelpers(folded, skeleton.testFile, existing), hooksOf, isSetBy),
    hooksOf,
    isSetBy,
  );
  const shared = await withSharedSetUp(hooked, skeleton, existing ?? '', async (layout) =>
    isWellTyped(await withTests(existing, layout, skeleton, (code) => Promise.resolve(code))),
  );
  return [...new Map([shared, hooked, folded, tests].map((layout) => [skeleton.compose(layout), layout])).values()];
}

/** Gives the text of a generated block's hooks, if the file has that block. */
export function hooksByTitleIn(path: string, text = ''): (title: string) => string | undefined {
  const blocks = generatedBlocksOf(parse(path, text));
  return (title) => {
    const block = blocks.find((each) => each.title === title);
    return block && hooksIn(block);
  };
}
