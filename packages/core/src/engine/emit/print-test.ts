import { withoutDirectives } from '../../shared/print/directives.ts';
import { isAwaited, printSetUp } from '../../shared/print/fixtures.ts';
import { printEntries, printString } from '../../shared/print/literals.ts';
import type { Table, TestCase, TestSteps } from '../../shared/test-case.ts';

const MAX_COMPACT_STATEMENTS = 2;

/** One statement, not yet formatted. `testFunction` is `it` or `test`. */
export function printTest(test: TestCase, testFunction: string): string {
  return withoutDirectives(statementOf(test, testFunction));
}

function statementOf(test: TestCase, testFunction: string): string {
  const { raw, table } = test;
  const name = printString(test.name);
  if (raw) return raw.title ? raw.code.slice(0, raw.title.start) + name + raw.code.slice(raw.title.end) : raw.code;
  if (test.isTodo) return `${testFunction}.todo(${name});`;
  const callee = table ? `${testFunction}.each(${printTable(table)})` : testFunction;
  const modifier = test.isAsync || test.fixtures.some(isAwaited) ? 'async ' : '';
  const parameter = table ? `{ ${table.columns.join(', ')} }` : '';
  return `${callee}(${name}, ${modifier}(${parameter}) => {\n${printSteps(test)}\n});`;
}

/** A paragraph each for arranging, acting and asserting. */
export function printSteps(steps: TestSteps): string {
  const paragraphs = [setUpOf(steps), steps.act, steps.assertions].filter((lines) => lines.length > 0);
  const isCompact = steps.mayBeCompact && paragraphs.flat().length <= MAX_COMPACT_STATEMENTS;
  return paragraphs.map((lines) => lines.join('\n')).join(isCompact ? '\n' : '\n\n');
}

/** The statements before the act. */
export function setUpOf({ fixtures, mocks, arrange }: TestSteps): string[] {
  return [...fixtures.flatMap(printSetUp), ...mocks.map(({ name, behaviour }) => `${name}${behaviour};`), ...arrange];
}

function printTable({ columns, rows, isConstant }: Table): string {
  const lines = rows.map((row) => `${printEntries(columns.map((column, index) => [column, row[index]!]))},`);
  return `[\n${lines.join('\n')}\n]${isConstant ? ' as const' : ''}`;
}
