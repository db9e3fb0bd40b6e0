import MagicString from 'magic-string';
import { ts } from 'ts-morph';
import { expectCallOf, type ExpectCall } from '../../../shared/syntax/assertions.ts';
import { contains, parse, walk } from '../../../shared/syntax/nodes.ts';
import { readRawTest } from '../../emit/read-test.ts';
import type { Candidate } from '../../gate/candidate.ts';
import type { FileJob } from '../author.ts';
import type { WrittenCandidate } from './candidates.ts';

const LONGEST_DIAGNOSTIC = 400;
const EQUALITY = /^(toBe|toEqual|toStrictEqual|toMatchObject|toBeCloseTo)$/;
const MARK = 'testwright-mismatch ';
/** Vitest's own message shortens both values, so the failing assertion is run again to report them in full. */
const REPORTER = `
import { inspect as __inspect } from 'node:util';
function __mismatch(test, assertion, error) {
  if (error?.name !== 'AssertionError') return error;
  const actual = __inspect(error.actual, { depth: 6, breakLength: Infinity, compact: true });
  return new Error('${MARK}' + JSON.stringify({ test, assertion, actual, message: error.message }));
}`;

/** An assertion that expected one thing and met another. */
export interface ValueMismatch {
  /** The test's set-up, and then `observed`. */
  input: string;
  observed: string;
  expected: string;
  actual: string;
}

/** A rejected test, with what a repair needs to know. */
export interface Fault extends WrittenCandidate {
  reason: string;
  mismatch?: ValueMismatch;
}

interface FailedAssertion extends ExpectCall {
  statement: ts.Statement;
}

/** Those of these tests that the gate has rejected, and why. */
export async function faultsOf(written: WrittenCandidate[], job: FileJob): Promise<Fault[]> {
  const { rejections } = job.gate;
  const rejected = written.filter(({ candidate }) => rejections.has(candidate));
  const failed = rejected
    .map(({ candidate }) => candidate)
    .filter((candidate) => rejections.get(candidate)!.stage === 'run');
  const mismatches = await mismatchesOf(
    failed.filter((candidate) => rejections.get(candidate)!.reason.startsWith('expected ')),
    job,
  );
  return rejected.map((each) => {
    const { stage, reason } = rejections.get(each.candidate)!;
    const mismatch = mismatches.get(each.candidate);
    const told = mismatch
      ? `for ${mismatch.observed} it expected ${mismatch.expected}, and the code gives ${mismatch.actual}`
      : reason.slice(0, LONGEST_DIAGNOSTIC);
    const caveat = stage === 'types' || stage === 'run' ? each.caveat : undefined;
    return { ...each, reason: caveat ? `${told.replace(/\.?$/, '.')} ${caveat}` : told, mismatch };
  });
}

async function mismatchesOf(failed: Candidate[], job: FileJob): Promise<Map<Candidate, ValueMismatch>> {
  const { skeleton, sandbox, signal } = job;
  if (failed.length === 0) return new Map();
  const { testFile } = skeleton;
  const assertions = failed.map((candidate) => assertionsIn(parse(testFile, skeleton.print(candidate))));
  const watched = failed.map((candidate, test) => {
    const edited = new MagicString(skeleton.print(candidate));
    for (const [index, { statement }] of assertions[test]!.entries())
      edited
        .prependRight(statement.getStart(), 'try { ')
        .appendLeft(statement.end, ` } catch (error) { throw __mismatch(${test}, ${index}, error); }`);
    return { ...candidate, raw: readRawTest(testFile, edited.toString()).raw };
  });
  const overlay = new Map([[testFile, skeleton.compose(watched) + REPORTER]]);
  const { tests } = await sandbox.run(skeleton.profile, 'baseline', { testFile }, { overlay, signal });
  return new Map(
    tests.flatMap(({ failure }) => {
      if (!failure?.message.startsWith(MARK)) return [];
      const { test, assertion, actual, message } = JSON.parse(failure.message.slice(MARK.length)) as {
        test: number;
        assertion: number;
        actual: string;
        message: string;
      };
      return [[failed[test]!, mismatchOf(assertions[test]![assertion]!, actual, message)] as const];
    }),
  );
}

function assertionsIn(file: ts.SourceFile): FailedAssertion[] {
  const assertions: FailedAssertion[] = [];
  walk(file, (statement) => {
    if (!ts.isExpressionStatement(statement)) return;
    const { expression } = statement;
    const call = expectCallOf(ts.isAwaitExpression(expression) ? expression.expression : expression);
    if (call) assertions.push({ ...call, statement });
  });
  return assertions;
}

function mismatchOf(
  { statement, actual, matcher, modifiers, node }: FailedAssertion,
  value: string,
  message: string,
): ValueMismatch {
  const siblings = ts.isBlock(statement.parent) ? statement.parent.statements : [];
  const setUp = [...siblings].filter(
    (each) => each.end <= statement.pos && !contains(each, (inner) => expectCallOf(inner) !== undefined),
  );
  const isEquality = EQUALITY.test(matcher) && !modifiers.includes('not');
  const wanted = node.arguments.map((argument) => argument.getText());
  return {
    input: [...setUp, actual].map((each) => each.getText()).join(' '),
    observed: actual.getText(),
    expected: isEquality ? (wanted[0] ?? 'undefined') : `${[...modifiers, matcher].join('.')}(${wanted.join(', ')})`,
    actual: (isEquality ? value : `something else (${message})`).slice(0, LONGEST_DIAGNOSTIC),
  };
}
