import type { Mutant } from './mutation-plan.ts';
import { oneLine } from './text.ts';

const CONTEXT = 50;
const MAX_CHANGE = 70;

/** Counted from 1. */
export interface Position {
  line: number;
  column: number;
}

/** Turns offsets in a source text into what an editor shows. */
export class Lines {
  readonly #text: string;
  readonly #starts: number[];

  constructor(text: string) {
    this.#text = text;
    this.#starts = [text.startsWith('\uFEFF') ? 1 : 0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  }

  positionOf(offset: number): Position {
    let [low, high] = [0, this.#starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.#starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - this.#starts[low]! + 1 };
  }

  /** The mutated line before and after, each cut down to one short line. */
  diffOf({ start, end, replacement }: Pick<Mutant, 'start' | 'end' | 'replacement'>): [string, string] {
    const text = this.#text;
    const head = text.slice(this.#starts[this.positionOf(start).line - 1], start).trimStart();
    const tail = text.slice(end, this.#starts[this.positionOf(end).line]).trimEnd();
    const [original, changed] = [oneLine(text.slice(start, end)), oneLine(replacement)];
    let same = 0;
    while (same < original.length && original[same] === changed[same]) same++;
    // The window starts near the first difference, or two long sides would be cut to the same text.
    const from = Math.max(original.length, changed.length) > MAX_CHANGE ? Math.max(0, same - MAX_CHANGE / 2) : 0;
    const lead = head + original.slice(0, from);
    const show = (part: string): string =>
      (lead.length > CONTEXT ? `…${lead.slice(-CONTEXT)}` : lead) +
      (part.length - from > MAX_CHANGE ? `${part.slice(from, from + MAX_CHANGE)}…` : part.slice(from)) +
      (tail.length > CONTEXT ? `${tail.slice(0, CONTEXT)}…` : tail);
    return [`- ${show(original)}`, `+ ${show(changed)}`];
  }
}
