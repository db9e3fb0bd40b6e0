/** A test as a row of `it.each`. Rows with the same body and types can share a table. */
export interface Row {
  title: string;
  body: string;
  types: string;
  cells: [name: string, code: string][];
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
