import type { Shape } from '../../../shared/facts.ts';
import { isFailureText } from '../../../shared/name-meanings.ts';
import { placesOf, type Expr, type Program } from '../../../shared/program.ts';
import type { Recording } from '../../../shared/recording.ts';
import type { Snapshot } from '../../../shared/snapshot.ts';
import { costOf, countSharedRoles, mixesGenerics } from '../cost.ts';
import { hasSensibleOutcome, isFailure, isNatural, resultOf } from '../grade.ts';
import { MAIN_PATH } from '../tuning.ts';

/** What a reader would hold against a run as its function's first test. With none, it is 0. Absent if it cannot be one. */
export function flawsOf(recording: Recording, shapes: Shape[]): number | undefined {
  const { program, usage } = recording;
  if (isFailure(recording) || !hasSensibleOutcome(recording) || mixesGenerics(program)) return undefined;
  const nodes = placesOf(program).map(({ node }) => node);
  if (nodes.some((node) => node.kind === 'escape' || (node.kind === 'function' && node.throws))) return undefined;
  const result = resultOf(recording);
  const flaws = [
    nodes.reduce((sum, node) => sum + flawOfInput(node), 0),
    countSharedRoles(program) * MAIN_PATH.sharedRole,
    program.steps.some(({ isDetached }) => isDetached) ? MAIN_PATH.blankResult : 0,
    isNatural(recording) ? 0 : MAIN_PATH.oddInput,
    (result ? isBlank(result) || isMissing(result, program, shapes) : isUnused(recording)) ? MAIN_PATH.blankResult : 0,
    result && isUnchangedInput(result, program) ? MAIN_PATH.unchangedResult : 0,
    reportsFailure(recording) || usage.logs.has('error') || usage.logs.has('warn') ? MAIN_PATH.failure : 0,
  ];
  return flaws.reduce((sum, flaw) => sum + flaw);
}

/** Lower is better. `reach` is how many mutants the run passed, which tells the real work from an early return. */
export function ratingOf({ program }: Recording, flaws: number, reach: number): number {
  const calls = program.steps.filter(({ subject, expr }) => subject !== undefined && expr.kind !== 'new').length;
  return (
    flaws +
    calls * MAIN_PATH.perCall +
    costOf(program) * MAIN_PATH.perCost -
    Math.log2(1 + reach) * MAIN_PATH.perDoubledReach
  );
}

function flawOfInput(node: Expr): number {
  if (node.isAtypical || (node.kind === 'literal' && node.isOdd)) return MAIN_PATH.oddInput;
  if (!node.slot) return 0;
  if (node.kind === 'array' || node.kind === 'object') return node.items.length === 0 ? MAIN_PATH.emptyInput : 0;
  // A lookup that gives nothing is no better than one that gives `null`.
  if (node.kind === 'function')
    return node.items.length === 0 && !node.isUnused && node.slot.name.startsWith('find')
      ? MAIN_PATH.emptyInput + MAIN_PATH.untypicalInput
      : 0;
  if (node.kind !== 'literal') return 0;
  if (node.value === '' || (node.value ?? null) === null) return MAIN_PATH.emptyInput;
  return node.isFree && !node.isTypical ? MAIN_PATH.untypicalInput : 0;
}

/** What a function gives when it finds nothing. `undefined` is left to the check that the function's work shows. */
function isBlank(result: Snapshot): boolean {
  if (result.kind === 'primitive') return ([null, false, '', 0, -1] as unknown[]).includes(result.value);
  return (
    'items' in result &&
    result.items.every(
      (item) => isBlank(item) || item.kind === 'function' || (item.kind === 'primitive' && item.value === undefined),
    )
  );
}

/** It is `undefined` where the types promise an object, since a stub that gives nothing has done the function's work. */
function isMissing(result: Snapshot, { steps }: Program, shapes: Shape[]): boolean {
  const { expr } = steps.at(-1)!;
  const isPromised = expr.kind === 'call' && shapes[expr.returns ?? -1]?.kind === 'object';
  return isPromised && result.kind === 'primitive' && result.value === undefined;
}

/** The last call gives something that no test can assert, such as a function, and nothing goes on to use it. */
function isUnused({ program, thrown }: Recording): boolean {
  const { expr, subject } = program.steps.at(-1)!;
  return !thrown && subject !== undefined && expr.kind === 'call';
}

function isUnchangedInput(result: Snapshot, { steps }: Program): boolean {
  return (
    result.kind === 'primitive' &&
    steps.at(-1)!.expr.items.some((item) => item.kind === 'literal' && item.value === result.value)
  );
}

/** A failure that is returned or thrown as data: an HTTP status from 400, `ok: false`, an `error` or a message of one. */
function reportsFailure({ observations }: Recording): boolean {
  const isFailed = (snapshot: Snapshot): boolean =>
    snapshot.kind === 'primitive'
      ? isFailureText(String(snapshot.value))
      : snapshot.kind === 'object' &&
        snapshot.keys.some((key, index) => {
          const item = snapshot.items[index]!;
          const value = item.kind === 'primitive' ? item.value : !isBlank(item);
          if (/^status(Code)?$/.test(key)) return typeof value === 'number' && value >= 400;
          return /^(ok|success|valid|isValid)$/.test(key)
            ? value === false
            : /^(errors?|issues)$/.test(key) && Boolean(value);
        });
  return observations.some(
    (each) => each && 'step' in each.target && each.target.on !== 'state' && isFailed(each.snapshot),
  );
}
