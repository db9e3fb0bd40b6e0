// What the gate does about outside inputs that a test read and did not set.
import { ts } from 'ts-morph';
import type { StabilityTrial } from '../../shared/jobs/stability.ts';
import { CLOCK, countChanges, describeInput, ZONE, type InputRead } from '../../shared/outside-inputs.ts';
import { printSetUp, type Fixture } from '../../shared/print/fixtures.ts';
import { isFunctionNode, parse } from '../../shared/syntax/nodes.ts';
import type { TestCase } from '../../shared/test-case.ts';
import { HOURLY_ZONES } from '../../shared/zones.ts';
import { usualValueOf } from '../emit/stubs.ts';
import type { Skeleton } from '../emit/skeleton.ts';

export type Stubber = Pick<Skeleton, 'testFile' | 'fixturesFor' | 'stubAtImport'>;

/**
 * `trials` with the inputs that were read changed in each, and more trials for those that the project's own code read.
 * Fake timers read the clock unseen, so it is always changed.
 */
export function withChanges(trials: StabilityTrial[], reads: InputRead[]): StabilityTrial[] {
  const inputs = [...new Set([CLOCK, ...reads.map(({ input }) => input)])].sort();
  const count = Math.max(trials.length, ...reads.map(({ input, isOwn }) => (isOwn ? countChanges(input) : 0)));
  const zones = reads.some(({ input, isOwn }) => isOwn && input === ZONE) ? HOURLY_ZONES : [];
  return Array.from({ length: count + (zones.length > 0 ? trials.length : 0) }, (_, variant) => ({
    order: 'forward',
    zone: zones[variant - trials.length],
    ...trials[variant],
    changes: { inputs, variant },
  }));
}

export function dependenceOn(inputs: string[]): string {
  return `it depends on ${inputs.map(describeInput).join(' and ')}, which it does not set`;
}

/** Has the test file set these inputs before its imports. Says whether that is new. */
export function stubAtImport(stubber: Stubber, inputs: string[]): boolean {
  return stubber.stubAtImport(new Map(inputs.map((input) => [input, usualValueOf(input)])));
}

/** Has a test set these inputs before all else. Says whether that is new. */
export function stubInTest(stubber: Stubber, test: TestCase, code: string, inputs: string[]): boolean {
  const isNew = (fixture: Fixture): boolean => !code.replaceAll('"', "'").includes(targetOf(fixture));
  const wanted = stubber.fixturesFor(new Map(inputs.map((input) => [input, usualValueOf(input)])));
  // A function that is read past its spy was imported by name.
  const isBypassed = wanted.some((fixture) => fixture.kind === 'result' && !isNew(fixture));
  const added = [...wanted, ...(isBypassed ? [{ kind: 'namedImports' } as const] : [])].filter(isNew);
  if (added.length === 0) return false;
  if (!test.raw) {
    Object.assign(test, { fixtures: [...test.fixtures, ...added], row: undefined });
    return true;
  }
  const start = bodyStartIn(stubber.testFile, test.raw.code);
  if (start === undefined || isBypassed) return false;
  test.raw = {
    ...test.raw,
    code: [test.raw.code.slice(0, start), ...added.flatMap(printSetUp), test.raw.code.slice(start)].join('\n'),
    fixtures: [...test.raw.fixtures, ...added.map(({ kind }) => kind)],
  };
  return true;
}

/** The start of a fixture's statement, which says what it sets and not to which value. */
function targetOf(fixture: Fixture): string {
  return printSetUp(fixture)[0]!.split(fixture.kind === 'variable' ? ' ' : '.mock')[0]!;
}

function bodyStartIn(path: string, code: string): number | undefined {
  const [statement] = parse(path, code).statements;
  const call = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
  const body = call && ts.isCallExpression(call) ? call.arguments.find(isFunctionNode) : undefined;
  const block = (body as ts.FunctionLikeDeclaration | undefined)?.body;
  return block && ts.isBlock(block) ? block.statements.pos : undefined;
}
