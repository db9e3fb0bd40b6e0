import {
  printEntries,
  printPath,
  printPrimitive,
  printSnapshot,
  printString,
} from '../../../../shared/print/literals.ts';
import { isWhole, type Path, type Snapshot } from '../../../../shared/snapshot.ts';

/** Longer expected values are cut down to the part that matters. */
const MAX_WHOLE_LENGTH = 480;
/** What is saved or sent is the point of a test, and a query is long. */
const MAX_ARGUMENT_LENGTH = 720;
const MAX_PART_LENGTH = 120;
const LEADING_FIELDS = 12;
const MAX_LISTED_CALLS = 2;
const MAX_LISTED_PARTS = 4;

/** A list of arguments. */
const SAYS_NOTHING = /^(expect\.any\w*\(\w*\)(, )?)*$/;

type ObjectSnapshot = Snapshot & { kind: 'object' };

/** Gives the code to write for an expected value that a table's cell could hold. */
export type PlainValue = (code: string, isApproximate?: boolean) => string;

/** What follows `expect(value)` to pin a snapshot, such as `.toBe(3)`. Of a large one, `paths` are pinned for sure. */
export function matchersFor(snapshot: Snapshot, paths: Path[] = [], plain: PlainValue = (code) => code): string[] {
  if (snapshot.kind === 'primitive') {
    const { value } = snapshot;
    const named = value === undefined ? 'Undefined' : value === null ? 'Null' : Number.isNaN(value) ? 'NaN' : undefined;
    return [named ? `.toBe${named}()` : `.toBe(${plain(printPrimitive(value))})`];
  }
  if (snapshot.kind === 'close') return [`.toBeCloseTo(${plain(String(snapshot.value), true)}, ${snapshot.digits})`];
  if (snapshot.kind === 'longText')
    return [snapshot.head, snapshot.tail].map((end) => `.toContain(${printString(end)})`);
  const whole = printSnapshot(snapshot);
  if (snapshot.kind !== 'array' && snapshot.kind !== 'object') return [`.toEqual(${whole})`];
  if (isWhole(snapshot) && whole.length <= MAX_WHOLE_LENGTH && !whole.includes('expect.any('))
    return [`.toEqual(${whole.includes('expect.') ? whole : plain(whole)})`];
  return snapshot.kind === 'array' ? arrayParts(snapshot, paths) : objectParts(snapshot, paths);
}

/** The same for an input or a receiver after a call. What the call did not affect would only restate the set-up. */
export function changeMatchersFor(snapshot: Snapshot, paths: Path[], plain?: PlainValue): string[] {
  const isNarrowable = snapshot.kind === 'object' && !snapshot.isPlain && paths.some((path) => path.length > 0);
  if (!isNarrowable) return matchersFor(snapshot, paths, plain);
  const keys = snapshot.keys.filter((key) => paths.some(([first]) => first === key));
  const items = keys.map((key) => at(snapshot, [key])!);
  return matchersFor(keys.length > 0 ? { ...snapshot, keys, items } : snapshot, paths, plain);
}

/** What follows `expect(mock)` to pin its calls, given as a snapshot of their argument lists. */
export function callMatchersFor(calls: Snapshot, paths: Path[]): string[] {
  if (calls.kind !== 'array' || calls.length === 0) return ['.not.toHaveBeenCalled()'];
  const argumentsOf = (index: number, needed: Path[]): string => {
    const call = calls.items[index]!;
    if (call.kind !== 'array') return '';
    return call.items
      .map((item, position) => {
        const within = needed.filter((path) => path[1] === position).map((path) => path.slice(2));
        const isShown = isWhole(item) && printSnapshot(item).length <= MAX_ARGUMENT_LENGTH;
        const isRecord = item.kind === 'object' && !item.type && item.items.every(({ kind }) => kind !== 'function');
        return printSnapshot(isShown ? item : pruned(item, within, within.length > 0 || isRecord));
      })
      .join(', ');
  };
  const inCall = (index: number): Path[] => paths.filter((path) => path[0] === index);
  const telling = [...new Set(paths.flatMap(([index]) => (typeof index === 'number' ? [index] : [])))];
  if (calls.length === 1) {
    const listed = argumentsOf(0, paths);
    return [SAYS_NOTHING.test(listed) ? '.toHaveBeenCalledOnce()' : `.toHaveBeenCalledExactlyOnceWith(${listed})`];
  }
  return [
    `.toHaveBeenCalledTimes(${calls.length})`,
    ...(telling.length > 0 ? telling : SAYS_NOTHING.test(argumentsOf(0, [])) ? [] : [0])
      .slice(0, MAX_LISTED_CALLS)
      .map((index) => `.toHaveBeenNthCalledWith(${index + 1}, ${argumentsOf(index, inCall(index))})`),
  ];
}

function arrayParts(snapshot: Snapshot & { kind: 'array' }, paths: Path[]): string[] {
  const subset = pruned(snapshot, paths);
  const text = printSnapshot(subset, true);
  const isListable =
    snapshot.items.length === snapshot.length && snapshot.type === 'Array' && text.length <= MAX_WHOLE_LENGTH;
  if (isListable) return [`.toMatchObject(${text})`, ...absences(snapshot, paths)];
  const inside = paths.filter(([key]) => typeof key === 'number').slice(0, MAX_LISTED_PARTS);
  return [
    `.toHaveLength(${snapshot.length})`,
    ...(inside.length > 0 ? inside : [[0]]).map((path) => propertyMatcher(snapshot, path)),
  ];
}

function objectParts(snapshot: ObjectSnapshot, paths: Path[]): string[] {
  const text = printSnapshot(pruned(snapshot, paths, true), true);
  const inside = paths.filter((path) => path.length > 0);
  const missing = absences(snapshot, paths);
  if (text.length <= MAX_WHOLE_LENGTH * 1.5 && text !== '{}') return [`.toMatchObject(${text})`, ...missing];
  const first = snapshot.keys.find((key) => !isAbsent(at(snapshot, [key]))) ?? snapshot.keys[0];
  const listed = inside.length > 0 ? inside.slice(0, MAX_LISTED_PARTS) : first === undefined ? [] : [[first]];
  return listed.map((path) => propertyMatcher(snapshot, path));
}

/** A subset cannot say that something is not there. */
function absences(snapshot: Snapshot, paths: Path[]): string[] {
  return paths
    .filter((path) => !at(snapshot, path) && path.at(-1) !== 'length')
    .map((path) => propertyMatcher(snapshot, path));
}

function isAbsent(snapshot: Snapshot | undefined): boolean {
  return !snapshot || (snapshot.kind === 'primitive' && snapshot.value === undefined);
}

function propertyMatcher(snapshot: Snapshot, path: Path): string {
  const part = at(snapshot, path);
  if (part && isAbsent(part) && path.length === 1 && typeof path[0] === 'string')
    return `.toMatchObject(${printEntries([[path[0], 'undefined']])})`;
  return part
    ? `.toHaveProperty(${printPath(path)}, ${printSnapshot(pruned(part, []))})`
    : `.not.toHaveProperty(${printPath(path)})`;
}

export function at(snapshot: Snapshot | undefined, [key, ...rest]: Path): Snapshot | undefined {
  if (key === undefined || !snapshot) return snapshot;
  if (snapshot.kind === 'array')
    return key === 'length'
      ? { kind: 'primitive', value: snapshot.length }
      : typeof key === 'string'
        ? at(snapshot.members, [key, ...rest])
        : at(snapshot.items[key], rest);
  return snapshot.kind === 'object' ? at(snapshot.items[snapshot.keys.indexOf(key as string)], rest) : undefined;
}

/** A snapshot with only `paths` and a few leading fields left in its large objects. */
function pruned(snapshot: Snapshot, paths: Path[], isTop = false): Snapshot {
  const under = (key: string | number): Path[] => paths.filter(([first]) => first === key).map((path) => path.slice(1));
  const text = printSnapshot(snapshot);
  if (!isTop && isWhole(snapshot) && text.length <= MAX_PART_LENGTH) return snapshot;
  if (snapshot.kind === 'array') {
    const items = snapshot.items.map((item, index) => pruned(item, under(index)));
    return {
      ...snapshot,
      items:
        paths.some(([key]) => typeof key === 'number') ||
        printSnapshot({ ...snapshot, items }).length <= MAX_WHOLE_LENGTH
          ? items
          : [],
    };
  }
  if (snapshot.kind !== 'object') return snapshot;
  const hasNoData = snapshot.items.every((item) => item.kind === 'function' || !isWhole(item));
  const isTelling = (item: Snapshot): boolean =>
    (isTop
      ? isWhole(item) && (item.kind !== 'function' || hasNoData)
      : ['primitive', 'close', 'date'].includes(item.kind)) &&
    !isAbsent(item) &&
    printSnapshot(item).length <= (isTop ? MAX_PART_LENGTH * 2 : MAX_PART_LENGTH);
  const leading = snapshot.keys
    .filter((_, index) => isTelling(snapshot.items[index]!))
    .slice(0, isTop ? LEADING_FIELDS : paths.length > 0 ? 0 : 2);
  const keys = snapshot.keys.filter((key) => leading.includes(key) || under(key).length > 0);
  const items = keys.map((key) => pruned(snapshot.items[snapshot.keys.indexOf(key)]!, under(key)));
  const unset = keys.filter((_, index) => isAbsent(items[index]));
  return { ...snapshot, keys, items, unset, isPlain: false, isWhole: false };
}
