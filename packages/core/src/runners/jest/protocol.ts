/** A line on the standard input of the process that holds the project's Jest. */
export interface JestOrder {
  testFile: string;
  text: string;
}
