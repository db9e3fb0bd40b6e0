import type { Fixture, FixtureName } from './print/fixtures.ts';
import type { MockHelper } from './print/mock-helpers.ts';
import type { Import } from './program.ts';

/** A function that the test file declares for the tests that call it. */
export type HelperName = 'collect' | 'savedEnv' | 'stubEnv' | 'unstubAllEnvs' | MockHelper;

/** What a test does. Statements are written for Vitest, and a dialect translates them for another runner. */
export interface TestSteps {
  fixtures: Fixture[];
  /** How the skeleton's mocks reply in this test. `behaviour` is a chain of calls such as `.mockReturnValue(1)`. */
  mocks: { name: string; behaviour: string }[];
  arrange: string[];
  act: string[];
  assertions: string[];
  /** Statements for `afterEach`, beyond those that undo the fixtures. */
  cleanUps: string[];
  helpers: HelperName[];
  /** Top-level functions that it calls. A file gets each once, unless it declares that name already. */
  declarations?: string[];
  /** What is known of its inputs, by their code. */
  inputs?: ReadonlyMap<string, InputNote>;
  /** One of its own statements awaits. */
  isAsync: boolean;
  /** If it has only two statements, no blank line parts them. */
  mayBeCompact?: boolean;
}

/** What it takes to move an input into a factory. */
export interface InputNote {
  /** Of the parameter or field that it fills. */
  name?: string;
  /** The name of its type or class. */
  type?: string;
  /** That type, if it is exported. */
  of?: Import;
  /** Its type declares its fields, so their order is not what a test is about. */
  isDeclared?: boolean;
  /** The fields whose values are one of a few. */
  choices?: string[];
  parameters?: { name: string; of?: Import }[];
  /** It is there to reach a run-time guard. */
  isWrongType?: boolean;
}

/** One test, whoever wrote it. `engine/emit/print-test.ts` makes its text. */
export interface TestCase extends TestSteps {
  /** The `describe` blocks that it belongs in, outermost first. */
  titles: string[];
  name: string;
  /** To fall back on if another test of its block has its name, best first. */
  otherNames?: string[];
  /** Its name with what its function does, to fall back on if a test of another function has that name. */
  qualifiedName?: string;
  /** It reaches code for which the skeleton has mocks. */
  needsMocks: boolean;
  /** Its top-level block sets these before each test. */
  blockFixtures?: Fixture[];
  blockMocks?: TestSteps['mocks'];
  /** Stands in for the statements, in a test that came as text. */
  raw?: RawTest;
  /** How it would stand in a table, if it can. */
  row?: Row;
  /** Its steps run once for each row, and refer to the columns by name. */
  table?: Table;
  /** It has a name and no body. */
  isTodo?: boolean;
}

export interface RawTest {
  /** The whole `it(...)` statement. */
  code: string;
  /** Where in `code` the name goes, if the title is a string literal. */
  title?: { start: number; end: number };
  /** The kinds of fixture that it sets by itself. */
  fixtures: FixtureName[];
  /** Top-level declarations that it shares with other tests. */
  shared?: string[];
}

/** A test as a row of `it.each`. Rows with the same steps and types can share a table. */
export interface Row {
  /** The first part of the table's title. */
  outcome: string;
  /** The last is the expected value. */
  cells: Cell[];
  /** The test's steps with other code in place of each cell. */
  stepsWith: (codes: string[]) => TestSteps;
}

export interface Cell {
  name: string;
  code: string;
  /** `literal` stands for one of a fixed set of values. */
  type: string;
}

export interface Table {
  columns: string[];
  /** The code of each cell. */
  rows: string[][];
  /** Written `as const`. */
  isConstant: boolean;
}

export const NO_STEPS: TestSteps = {
  fixtures: [],
  mocks: [],
  arrange: [],
  act: [],
  assertions: [],
  cleanUps: [],
  helpers: [],
  isAsync: false,
};

/** Tells tests apart within a file. */
export function keyOf(titles: string[], name = ''): string {
  return [...titles, name].join('\0');
}

const ORDINALS = ['second', 'third', 'fourth', 'fifth', 'sixth', 'seventh'];

/** The first of `options` that is not `taken`, or else the first as a further example. */
export function freeName(options: string[], titles: string[], taken: ReadonlySet<string>): string {
  const isFree = (name: string): boolean => !taken.has(keyOf(titles, name));
  let name = options.find(isFree);
  for (let count = 0; name === undefined || !isFree(name); count++)
    name = `${options[0]}, in ${count < ORDINALS.length ? `a ${ORDINALS[count]} example` : `example ${count + 2}`}`;
  return name;
}
