import type { FileReport, FunctionReport, IgnoredTest, Problem } from '../../shared/reports/generate.ts';
import { count } from '../../shared/text.ts';

type SkippedFunction = FunctionReport & { source: string };

const MAX_NAMED = 3;
/** The part of a resolver's message that says who asked. */
const IMPORTER = / imported from .*?(?=\. |$)| from "[^"]+"| in \/\S+(?=\. )/g;

/** Items that have the same cause, in the order of their first appearance. `own` gives the names that only one has. */
export function groupByCause<Item>(
  items: Item[],
  causeOf: (item: Item) => string,
  own: (item: Item) => (string | undefined)[] = () => [],
): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = own(item).reduce<string>(
      (text, name) => (name ? text.replaceAll(name, '') : text),
      causeOf(item).replace(IMPORTER, ''),
    );
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** One name as it is, or else their number and the first few. */
export function listOf(names: string[], noun: string, isFull = false): string {
  if (names.length === 1) return names[0]!;
  const shown = isFull ? names : names.slice(0, MAX_NAMED);
  const rest = names.length > shown.length ? ` and ${names.length - shown.length} more` : '';
  return `${count(names.length, noun)} (${shown.join(', ')}${rest})`;
}

export function groupProblems(
  files: { source: string; testFile?: string; problem?: Problem }[],
): { sources: string[]; problem: Problem }[] {
  return groupByCause(
    files.filter(({ problem }) => problem),
    // An internal error's stack may differ from file to file.
    ({ problem }) => `${problem!.code} ${problem!.next} ${problem!.reason.replace(/\n\s+at .*/g, '')}`,
    ({ source, testFile }) => [testFile, source],
  ).map((group) => ({ sources: group.map(({ source }) => source), problem: group[0].problem! }));
}

/** Each source reports the tests that load it, so a test may be given many times. */
export function groupIgnoredTests(tests: IgnoredTest[]): [IgnoredTest, ...IgnoredTest[]][] {
  const distinct = new Map(tests.map((test) => [JSON.stringify([test.file, test.name, test.reason]), test]));
  return groupByCause(
    [...distinct.values()],
    ({ name, reason }) => `${name === undefined} ${reason}`,
    ({ file }) => [file],
  );
}

export function groupSkippedFunctions(files: FileReport[]): [SkippedFunction, ...SkippedFunction[]][] {
  const skipped = files.flatMap(({ source, functions }) =>
    functions.filter(({ status }) => status === 'skipped').map((each) => ({ source, ...each })),
  );
  return groupByCause(skipped, ({ reason, next }) => `${reason} ${next}`);
}

/** The end of a finding's message, for the others that share its cause. */
export function likewise(others: string[], noun: string): string {
  return others.length === 0 ? '' : ` The same holds for ${listOf(others, `other ${noun}`)}.`;
}

export function nameOfTest({ file, name }: IgnoredTest): string {
  return name === undefined ? file : `${file} > ${name}`;
}
