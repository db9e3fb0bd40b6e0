/** A test as a row of `it.each`. Rows with the same body and types can share a table. */
export interface Row {
  /** The first part of the table's title. */
  outcome: string;
  /** With a hole for each cell. */
  body: string;
  /** The last is the expected value. */
  cells: Cell[];
}

export interface Cell {
  name: string;
  code: string;
  /** `literal` stands for one of a fixed set of values. */
  type: string;
}

/** Stands for the cell at `index` in a row's body. No printed value holds this character. */
export function holeFor(index: number): string {
  return `\u2063${index}\u2063`;
}

/** One proposed test, whoever wrote it. The skeleton supplies everything around it. */
export interface Candidate {
  author: string;
  /** The `describe` blocks that it belongs in, outermost first. */
  titles: string[];
  name: string;
  /** One `it(...)` statement. */
  code: string;
  /** The mutants that its author expects it to kill. The gate takes this only as a hint of what to try first. */
  claims: number[];
  needsMocks?: boolean;
  /** It must kill a mutant, but need not be the only test that does. */
  isRequested?: boolean;
  row?: Row;
}

export type Placed = Pick<Candidate, 'titles' | 'code' | 'needsMocks'>;
