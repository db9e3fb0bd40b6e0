import type { Row, TestCase } from '../../shared/test-case.ts';
import { printSteps } from './print-test.ts';

const MIN_ROWS = 3;
/** More would not fit into a title. */
const MAX_COLUMNS = 4;

/** Folds tests that differ only in their values into `it.each`, at the place of the first. */
export function fold(tests: TestCase[], isTyped: boolean): TestCase[] {
  const keys = tests.map(({ titles, row }, index) => (row ? JSON.stringify([titles, formOf(row)]) : index));
  return tests.flatMap((test, index) => {
    const alike = tests.filter((_, other) => keys[other] === keys[index]);
    const table = alike.length >= MIN_ROWS ? tableOf(alike, isTyped) : undefined;
    if (!table) return [test];
    return alike[0] === test ? [table] : [];
  });
}

/** What the rows of one table have in common. */
function formOf({ outcome, cells, stepsWith }: Row): unknown {
  return [outcome, printSteps(stepsWith(cells.map((_, index) => `$${index}`))), cells.map(({ type }) => type)];
}

/** An input that all the rows share stays in the body. */
function tableOf(tests: TestCase[], isTyped: boolean): TestCase | undefined {
  const rows = tests.map(({ row }) => row!);
  const { outcome, cells, stepsWith } = rows[0]!;
  const varying = [...cells.keys()].filter(
    (index) => index === cells.length - 1 || rows.some((row) => row.cells[index]!.code !== cells[index]!.code),
  );
  const types = varying.map((index) => cells[index]!.type);
  // A table widens literal types unless it is constant, which would make its arrays read-only.
  const isConstant = isTyped && types.includes('literal');
  if (varying.length === 1 || varying.length > MAX_COLUMNS || (isConstant && types.some((type) => type.endsWith('[]'))))
    return undefined;

  const columns = varying.map((index) => cells[index]!.name);
  const inputs = columns.slice(0, -1).map((name) => `${name} is $${name}`);
  return {
    ...stepsWith(cells.map(({ name, code }, index) => (varying.includes(index) ? name : code))),
    titles: tests[0]!.titles,
    name:
      inputs.length === 1 && outcome.endsWith(` the ${columns[0]}`)
        ? `${outcome} $${columns[0]}`
        : `${outcome} when ${inputs.join(' and ')}`,
    needsMocks: tests.some(({ needsMocks }) => needsMocks),
    table: { columns, rows: rows.map((row) => varying.map((index) => row.cells[index]!.code)), isConstant },
  };
}
