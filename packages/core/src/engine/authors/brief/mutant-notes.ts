import type { Mutant } from '../../../shared/mutation-plan.ts';

const LONGEST_FRAGMENT = 44;
const CONTEXT = 10;

export interface NumberedMutant extends Mutant {
  number: number;
  /** Some test runs its code. */
  isCovered: boolean;
}

/** The line to put under each line of code that has mutants, by the position at which that line ends. */
export function notesOn({ text }: { text: string }, mutants: NumberedMutant[]): Map<number, string> {
  const lines = new Map<number, { changes: Map<string, string[]>; isCovered: boolean }>();
  for (const mutant of mutants) {
    const { at, before, after } = differenceOf(mutant, text);
    const lineEnd = at + /[\r\n]|$/.exec(text.slice(at))!.index;
    const rest = text.slice(text.lastIndexOf('\n', at) + 1, lineEnd);
    const lineStart = lineEnd - rest.length;
    const [earlier, all] = [text.slice(lineStart, at), rest].map((each) => each.split(before).length);
    const shown =
      after === '{}' && before.includes('\n') && rest.trimEnd().length === at - lineStart + 1
        ? '`{…}`'
        : quoted(before);
    const label = all! > 2 ? `${shown} (no. ${earlier} in the line)` : shown;
    const line = lines.get(lineEnd) ?? lines.set(lineEnd, { changes: new Map(), isCovered: false }).get(lineEnd)!;
    line.changes.set(label, [
      ...(line.changes.get(label) ?? []),
      `#${mutant.number} ${after === '' ? 'removed' : quoted(after)}`,
    ]);
    line.isCovered ||= mutant.isCovered;
  }
  return new Map(
    [...lines].map(([end, { changes, isCovered }]) => [
      end,
      `//#${isCovered ? '' : '!'} ${[...changes].map(([before, afters]) => `${before} → ${afters.join(' ')}`).join('; ')}`,
    ]),
  );
}

/** A small change to long code is shown with just a little of what is around it. */
function differenceOf(
  { start, end, replacement }: Mutant,
  text: string,
): { at: number; before: string; after: string } {
  const original = text.slice(start, end);
  if (Math.min(original.length, replacement.length) <= LONGEST_FRAGMENT / 2)
    return { at: start, before: original, after: replacement };
  const most = Math.min(original.length, replacement.length);
  let [head, tail] = [0, 0];
  while (head < most && original[head] === replacement[head]) head++;
  while (tail < most - head && original.at(-1 - tail) === replacement.at(-1 - tail)) tail++;
  const [from, cut] = [head > 2 * CONTEXT ? head - CONTEXT : 0, tail > 2 * CONTEXT ? tail - CONTEXT : 0];
  const part = (code: string): string =>
    `${from > 0 ? '…' : ''}${code.slice(from, code.length - cut)}${cut > 0 ? '…' : ''}`;
  return { at: start + Math.min(head, original.length - 1), before: part(original), after: part(replacement) };
}

function quoted(code: string): string {
  const flat = code.replace(/\s*\n\s*/g, ' ');
  const half = LONGEST_FRAGMENT / 2;
  return `\`${flat.length > LONGEST_FRAGMENT + half ? `${flat.slice(0, half)}…${flat.slice(-half)}` : flat}\``;
}
