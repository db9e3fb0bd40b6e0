import { printEntries, printString } from '../../shared/print/literals.ts';
import { holeFor, type Candidate, type Placed, type Row } from '../gate/candidate.ts';

const MIN_ROWS = 3;

/** Folds tests that differ only in their values into `it.each`, at the place of the first. */
export function fold(candidates: Candidate[], testFunction: string, isTyped: boolean): Placed[] {
  const keyOf = (candidate: Candidate): unknown =>
    candidate.row
      ? JSON.stringify([
          candidate.titles,
          candidate.row.outcome,
          candidate.row.body,
          candidate.row.cells.map(({ type }) => type),
        ])
      : candidate;
  const groups = new Map<unknown, Candidate[]>();
  for (const candidate of candidates)
    groups.set(keyOf(candidate), [...(groups.get(keyOf(candidate)) ?? []), candidate]);
  return candidates.flatMap((candidate): Placed[] => {
    const alike = groups.get(keyOf(candidate))!;
    const code =
      alike.length >= MIN_ROWS &&
      tableOf(
        alike.map(({ row }) => row!),
        testFunction,
        isTyped,
      );
    if (!code) return [candidate];
    return alike[0] === candidate
      ? [{ titles: candidate.titles, code, needsMocks: alike.some(({ needsMocks }) => needsMocks) }]
      : [];
  });
}

/** An input that all the rows share stays in the body. */
function tableOf(rows: Row[], testFunction: string, isTyped: boolean): string | undefined {
  const { outcome, body, cells } = rows[0]!;
  const columns = [...cells.keys()].filter(
    (index) => index === cells.length - 1 || rows.some((row) => row.cells[index]!.code !== cells[index]!.code),
  );
  const types = columns.map((index) => cells[index]!.type);
  // A table widens literal types unless it is constant, which would make its arrays read-only.
  const isConstant = isTyped && types.includes('literal');
  if (columns.length === 1 || (isConstant && types.some((type) => type.endsWith('[]')))) return undefined;

  const names = columns.map((index) => cells[index]!.name);
  const filled = cells.reduce(
    (text, { name, code }, index) =>
      columns.includes(index)
        ? text.replaceAll(`${name}: ${holeFor(index)}`, name).replaceAll(holeFor(index), name)
        : text.replaceAll(holeFor(index), () => code),
    body,
  );
  const lines = rows.map(
    (row) => `${printEntries(columns.map((index) => [cells[index]!.name, row.cells[index]!.code]))},`,
  );
  const title = `${outcome} for ${names
    .slice(0, -1)
    .map((name) => `$${name}`)
    .join(', ')}`;
  return `${testFunction}.each([\n${lines.join('\n')}\n]${isConstant ? ' as const' : ''})(${printString(title)}, ({ ${names.join(', ')} }) => {\n${filled}\n});`;
}
