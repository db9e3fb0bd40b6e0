import type { Format } from '../../engine/emit/formatter.ts';
import { withTests } from '../../engine/emit/merge.ts';
import type { Skeleton } from '../../engine/emit/skeleton.ts';
import { blocksIn, generatedBlocksOf, type Block } from '../../engine/emit/test-file.ts';
import type { FunctionFacts } from '../../shared/facts.ts';
import { parse } from '../../shared/syntax/nodes.ts';
import { NO_STEPS, type TestCase } from '../../shared/test-case.ts';

/** `text` with a todo for each function that must be refactored first, and that has no block of tests yet. */
export async function withTodos(
  text: string | undefined,
  functions: FunctionFacts[],
  skeleton: Skeleton,
  format: Format,
): Promise<string | undefined> {
  const blocks = generatedBlocksOf(parse(skeleton.testFile, text ?? ''));
  const holds = (among: Block[], [title, ...rest]: string[]): boolean =>
    title === undefined || among.some((block) => block.title === title && holds(blocksIn(block.body.statements), rest));
  const todos = functions
    .filter(({ strategy, advice }) => strategy === 'refactor first' && advice)
    .map(({ name, advice }): TestCase => ({
      ...NO_STEPS,
      titles: name.split('.'),
      name: advice!,
      needsMocks: false,
      isTodo: true,
    }))
    .filter(({ titles }) => !holds(blocks, titles));
  if (todos.length === 0) return text;
  return withTests(text, todos, skeleton, format);
}
