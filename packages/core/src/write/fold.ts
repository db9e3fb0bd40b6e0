import type { Candidate } from '../gate/candidate.ts';
import { printEntries, printString } from '../search/render/literals.ts';
import type { Placed } from './merge.ts';

const MIN_ROWS = 3;

/** Folds tests that differ only in their values into `it.each`, at the place of the first. */
export function fold(candidates: Candidate[], testFunction: string): Placed[] {
  const keyOf = ({ titles, row }: Candidate): string | undefined =>
    row && JSON.stringify([titles, row.body, row.types]);
  return candidates.flatMap((candidate): Placed[] => {
    const { row } = candidate;
    const alike = row ? candidates.filter((other) => keyOf(other) === keyOf(candidate)) : [];
    if (!row || alike.length < MIN_ROWS) return [candidate];
    if (alike[0] !== candidate) return [];
    const rows = alike.map((each) => `${printEntries(each.row!.cells)},`).join('\n');
    const names = row.cells.map(([name]) => name).join(', ');
    const code = `${testFunction}.each([\n${rows}\n])(${printString(row.title)}, ({ ${names} }) => {\n${row.body}\n});`;
    return [{ titles: candidate.titles, code, needsMocks: alike.some(({ needsMocks }) => needsMocks) }];
  });
}
