import type { FunctionFacts } from '../analyse/facts.ts';
import { printString } from '../search/render/literals.ts';
import type { Skeleton } from '../skeleton/skeleton.ts';
import { parse } from '../syntax/nodes.ts';
import { composeFile, mergeInto, type Format } from '../write/merge.ts';
import { blocksIn, generatedBlocksOf, type Block } from '../write/test-file.ts';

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
    .map(({ name, advice }) => ({
      titles: name.split('.'),
      code: `${skeleton.testFunction}.todo(${printString(advice!)});`,
    }))
    .filter(({ titles }) => !holds(blocks, titles));
  if (todos.length === 0) return text;
  return text === undefined ? format(composeFile(todos, skeleton)) : mergeInto(text, todos, skeleton, format);
}
