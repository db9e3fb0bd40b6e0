// How a test's outcome differs from that of its function's main path, which is what its title should state.
import type { Assertion, Draft } from '../../../../shared/jobs/search.ts';
import { printSnapshot } from '../../../../shared/print/literals.ts';
import type { Observable } from '../../../../shared/recording.ts';
import type { Path, Snapshot } from '../../../../shared/snapshot.ts';
import { at } from './matchers.ts';
import { describe, fieldInWords, isLiteral, isStatus, listOf } from './values-in-words.ts';

const MAX_TOLD = 2;
/** Such a key belongs to a query language, and the key around or within it names the data. */
const OPERATOR = /^(\$\w+|[A-Z]+|data|where|equals|some|every|none|in|set|(dis)?connect\w*|create|body)$/;

/** A part of an outcome that the main path lacks, or has otherwise. One of the two values may be absent. */
interface Difference {
  path: Path;
  own?: Snapshot;
  usual?: Snapshot;
}

/** Such as `statusCode 404` or `no email`: the few short fields of a result that are not as on the main path. */
export function differingFields({ mainResult }: Draft, assertion: Assertion): string | undefined {
  if (assertion.snapshot.kind !== 'object' || mainResult?.kind !== 'object') return undefined;
  if (assertion.snapshot.keys.length === 0) return undefined;
  const all = differencesOf(assertion.snapshot, mainResult).filter(({ path }) => path.every(isKey));
  const status = all.find(({ path, own }) => isStatus(String(path.at(-1)), own));
  const shown = status ? [status] : mostTelling(all, assertion);
  if (shown.length > MAX_TOLD) return undefined;
  const told = shown
    .filter(({ own }) => !own || isLiteral(own) || (own.kind === 'array' && own.length === 0))
    .map(({ path, own }) => fieldInWords(path.join('.'), own));
  return listOf(told) || undefined;
}

/** Such as `with take 10` or `without email`: how a mock's one call is not as on the main path. */
export function differingArguments({ mainCalls = [] }: Draft, assertion: Assertion): string | undefined {
  const usual = mainCalls.find(({ target }) => isSameMock(target, assertion.target))?.snapshot;
  const { snapshot } = assertion;
  if (snapshot.kind !== 'array' || usual?.kind !== 'array' || snapshot.length !== 1 || usual.length !== 1)
    return undefined;
  // What the main path lacks as well may be the point, if a mutant would add it.
  const absent = assertion.paths.filter((path) => !at(snapshot, path)).map((path): Difference => ({ path }));
  const [first] = [...mostTelling(differencesOf(snapshot, usual), assertion), ...absent];
  const name = first && nameOf(first);
  if (!name) return undefined;
  if (!first.own) return `without ${name}`;
  const isShown = isLiteral(first.own) && first.usual !== undefined;
  return isShown ? `with ${name} ${describe(first.own).replace(/^an /, 'as an ')}` : `with ${name}`;
}

function isSameMock(one: Observable, other: Observable): boolean {
  if (one.on === 'mockTarget' && other.on === 'mockTarget') return one.mockTarget === other.mockTarget;
  return one.on === 'calls' && other.on === 'calls' && one.node.slot?.name === other.node.slot?.name;
}

function differencesOf(own: Snapshot | undefined, usual: Snapshot | undefined, path: Path = []): Difference[] {
  const [mine, theirs] = [own, usual].map((each) =>
    each?.kind === 'primitive' && each.value === undefined ? undefined : each,
  );
  if (mine?.kind === 'object' && theirs?.kind === 'object')
    return [...new Set([...mine.keys, ...theirs.keys])].flatMap((key) =>
      differencesOf(mine.items[mine.keys.indexOf(key)], theirs.items[theirs.keys.indexOf(key)], [...path, key]),
    );
  if (mine?.kind === 'array' && theirs?.kind === 'array' && mine.length > 0)
    return Array.from({ length: Math.max(mine.items.length, theirs.items.length) }).flatMap((_, index) =>
      differencesOf(mine.items[index], theirs.items[index], [...path, index]),
    );
  const isSame = (mine && printSnapshot(mine)) === (theirs && printSnapshot(theirs));
  return isSame ? [] : [{ path, own: mine, usual: theirs }];
}

/** Those in which a mutant shows, and of them the flags. The others mostly repeat sample data. */
function mostTelling(all: Difference[], { paths }: Assertion): Difference[] {
  const isProbed = ({ path }: Difference): boolean =>
    paths.some((other) => other.length > 0 && other.every((key, index) => index >= path.length || key === path[index]));
  const isFlag = ({ own }: Difference): boolean => own?.kind === 'primitive' && typeof own.value === 'boolean';
  return [isProbed, isFlag].reduce((list, test) => (list.some(test) ? list.filter(test) : list), all);
}

/** The innermost key that names data. For a part that is added or left out, that may lie within it. */
function nameOf({ path, own, usual }: Difference): string | undefined {
  const isName = (key: string | number): key is string => isKey(key) && !OPERATOR.test(key);
  const within = (part: Snapshot | undefined): string | undefined =>
    part && 'items' in part ? ('keys' in part && part.keys.find(isName)) || within(part.items[0]) : undefined;
  return (isName(path.at(-1)!) ? undefined : within(own ?? usual)) ?? path.findLast(isName);
}

function isKey(key: string | number): key is string {
  return typeof key === 'string';
}
