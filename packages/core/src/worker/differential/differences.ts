import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../shared/errors.ts';
import type { Observable, Observation } from '../../shared/recording.ts';
import type { Path, Snapshot } from '../../shared/snapshot.ts';
import type { Execution } from '../search/run/execute.ts';
import type { Attempt } from '../search/run/program-runner.ts';
import { DIFFERENTIAL } from '../search/tuning.ts';
import { outcomeOf } from './outcomes.ts';
import { CLASS_KEY, comparableText } from './whole-snapshot.ts';

const UNDEFINED: Snapshot = { kind: 'primitive', value: undefined };
const OPAQUE: Snapshot = { kind: 'opaque' };

/** How a step went. */
export type Ending =
  | { how: 'returned'; value: Snapshot }
  | { how: 'threw' | 'crashed'; type: string; message: string | undefined }
  | { how: Exclude<Execution['flaw'], undefined>; detail?: string };

/** Where two snapshots differ. */
export interface DifferingPart {
  path: Path;
  before: Snapshot;
  after: Snapshot;
  /** One side lacks this field, and it belongs to an instance of a class that is no error. */
  isInternal?: boolean;
}

export type Difference = { key: string; step: number } & (
  | { kind: 'ending'; before: Ending; after: Ending }
  | { kind: 'value'; target: Observable | { on: 'error' }; before: Snapshot; after: Snapshot; part: DifferingPart }
);

/** Whether the two runs say anything about the change. */
export function areComparable(before: Attempt, after: Attempt): boolean {
  const isRunaway = after.execution.flaw === 'fuel' && before.fuel > DIFFERENTIAL.quickFuel;
  return !before.execution.flaw && after.execution.flaw !== 'setup' && !isRunaway;
}

/** All that differs between a program's runs on the old and the new code. */
export function differencesBetween(before: Attempt, after: Attempt): Difference[] {
  if (!areComparable(before, after)) return [];
  const step = Math.min(before.execution.handlings.length, after.execution.handlings.length) - 1;
  const [was, is] = [endingOf(before, step), endingOf(after, step)];
  if (!areAlike(was, is)) return [{ kind: 'ending', key: `ending ${step}`, step, before: was, after: is }];
  // What follows a crash holds the engine's words for it, which name variables.
  if (before.crash !== undefined) return [];

  const [old, now] = [observationsOf(before), observationsOf(after)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) => {
    const { target } = (old.get(key) ?? now.get(key))!;
    const blank = target.on === 'identity' ? UNDEFINED : OPAQUE;
    const [a, b] = [old.get(key)?.snapshot ?? blank, now.get(key)?.snapshot ?? blank];
    // A result with nothing to show is still a function or an object, and so no primitive.
    const isRetyped =
      target.on === 'result' && a.kind !== b.kind && [a.kind, b.kind].sort().join() === 'opaque,primitive';
    const parts = isRetyped ? [{ path: [], before: a, after: b }] : partsBetween(a, b, []);
    return parts.slice(0, DIFFERENTIAL.maxParts).map((part): Difference => ({
      kind: 'value',
      key: `${key} ${part.path.join('.')}`,
      step: target.on === 'result' || target.on === 'identity' ? target.step : step,
      target,
      before: a,
      after: b,
      part,
    }));
  });
}

/** The same place, with the same two values. */
export function isSameDifference(one: Difference, other: Difference): boolean {
  const essence = (each: Difference): unknown =>
    each.kind === 'value'
      ? each.part
      : [each.before, each.after].map((end) => (end.how === 'returned' ? end.how : end));
  return one.key === other.key && isDeepStrictEqual(essence(one), essence(other));
}

function areAlike(before: Ending, after: Ending): boolean {
  if (before.how !== 'threw' || after.how !== 'threw') return before.how === after.how;
  const isUnknown = before.message === undefined || after.message === undefined;
  return before.type === after.type && (isUnknown || before.message === after.message);
}

function endingOf({ execution, crash }: Attempt, step: number): Ending {
  const { flaw, effect, thrown, handlings } = execution;
  if (flaw) return { how: flaw, detail: effect };
  if (thrown && step === handlings.length - 1) {
    const type = thrown.error instanceof Error ? thrown.error.name : typeof thrown.error;
    return { how: crash === undefined ? 'threw' : 'crashed', type, message: comparableText(messageOf(thrown.error)) };
  }
  const result = outcomeOf(execution).observations.find(({ target }) => target.on === 'result' && target.step === step);
  return { how: 'returned', value: result?.snapshot ?? OPAQUE };
}

function observationsOf({
  execution,
}: Attempt): Map<string, Observation | { target: { on: 'error' }; snapshot: Snapshot }> {
  const { observations, error } = outcomeOf(execution);
  const tracked = execution.evaluator.tracked.map(({ node }) => node);
  const all = [...(error ? [{ target: { on: 'error' as const }, snapshot: error }] : []), ...observations];
  const keyOf = ({ target }: (typeof all)[number]): string =>
    `${target.on} ${'node' in target ? tracked.indexOf(target.node) : Object.values(target).join()}`;
  return new Map(all.map((each) => [keyOf(each), each]));
}

/** The order of keys, and of a Map or a Set, is no difference. Nor is anything that a snapshot could not see. */
export function partsBetween(before: Snapshot, after: Snapshot, path: Path): DifferingPart[] {
  if (before.kind === 'opaque' || after.kind === 'opaque') return [];
  if (before.kind === 'primitive' && after.kind === 'primitive' && before.value === after.value) return [];
  const here = [{ path, before, after }];
  if (before.kind === 'array' && after.kind === 'array') {
    if (before.length !== after.length || before.type !== after.type) return here;
    return [
      ...before.items.flatMap((item, index) => partsBetween(item, after.items[index]!, [...path, index])),
      ...partsBetween(before.members ?? OPAQUE, after.members ?? OPAQUE, path),
    ];
  }
  if (before.kind === 'object' && after.kind === 'object') {
    const fields = [before, after].map(({ keys, items }) => new Map(keys.map((key, at) => [key, items[at]!])));
    const isOfClass = before.type !== undefined && after.type !== undefined && !before.keys.includes(CLASS_KEY);
    return [...new Set([...before.keys, ...after.keys])].flatMap((key) => {
      const [a, b] = fields.map((each) => each.get(key));
      const isInternal = (!a || !b) && isOfClass;
      return partsBetween(a ?? UNDEFINED, b ?? UNDEFINED, [...path, key]).map((part) =>
        isInternal ? { ...part, isInternal } : part,
      );
    });
  }
  if (before.kind === 'collection' && after.kind === 'collection')
    return before.type === after.type && isPermutation(membersOf(before), membersOf(after)) ? [] : here;
  if (before.kind === 'close' || after.kind === 'close') {
    const digits = Math.min(...[before, after].map((each) => (each.kind === 'close' ? each.digits : Infinity)));
    return Math.abs(numberOf(before) - numberOf(after)) < 10 ** -digits ? [] : here;
  }
  const [a, b] = [textOf(before), textOf(after)];
  const isSame = a !== undefined && b !== undefined ? a === b || isSameJson(a, b) : isDeepStrictEqual(before, after);
  return isSame ? [] : here;
}

export function isPermutation(before: Snapshot[], after: Snapshot[]): boolean {
  const left = [...after];
  const isTaken = (item: Snapshot): boolean => {
    const index = left.findIndex((other) => partsBetween(item, other, []).length === 0);
    return index !== -1 && left.splice(index, 1).length > 0;
  };
  return before.length === after.length && before.every(isTaken);
}

/** NaN for what is no number. */
export function numberOf(snapshot: Snapshot): number {
  return 'value' in snapshot && typeof snapshot.value === 'number' ? snapshot.value : Number.NaN;
}

export function textOf(snapshot: Snapshot): string | undefined {
  return snapshot.kind === 'primitive' && typeof snapshot.value === 'string' ? snapshot.value : undefined;
}

function membersOf({ type, items }: Snapshot & { kind: 'collection' }): Snapshot[] {
  if (type === 'Set') return items;
  return items.flatMap((key, index): Snapshot[] =>
    index % 2 === 0
      ? [{ kind: 'array', type: 'Array', items: [key, items[index + 1]!], length: 2, isWhole: true }]
      : [],
  );
}

/** The same JSON text, but for the order of its keys. */
function isSameJson(before: string, after: string): boolean {
  try {
    return (
      before.length === after.length && before.includes('{') && isDeepStrictEqual(JSON.parse(before), JSON.parse(after))
    );
  } catch {
    return false;
  }
}
