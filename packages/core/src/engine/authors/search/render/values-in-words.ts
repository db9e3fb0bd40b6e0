import type { Assertion } from '../../../../shared/jobs/search.ts';
import { printSnapshot, printString } from '../../../../shared/print/literals.ts';
import type { Snapshot } from '../../../../shared/snapshot.ts';
import { at } from './matchers.ts';

const MAX_VALUE_LENGTH = 32;
const MAX_FIELD_LENGTH = 16;
const MAX_LISTED = 3;
const MAX_LITERAL_LENGTH = 26;
const MAX_LITERAL_MARKS = 3;
const MAX_LITERAL_NUMBER = 10_000;

export function withArticle(noun: string): string {
  return `${/^([aeio]|ht[tm]|xml|u(?![nst][aeio]|[ru][aeil]|int)|un(?!i))/i.test(noun) ? 'an' : 'a'} ${noun}`;
}

export function listOf(items: string[]): string {
  return items.length <= 1 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** A value that is short and plain enough to state a rule with. */
export function isLiteral(snapshot: Snapshot): boolean {
  if (snapshot.kind !== 'primitive') return false;
  const { value } = snapshot;
  if (typeof value === 'string')
    return (
      value.length <= MAX_LITERAL_LENGTH &&
      /^[ -[\]-~]*$/.test(value) &&
      value.replace(/[\w ./-]/g, '').length <= MAX_LITERAL_MARKS
    );
  return typeof value !== 'number' || !Number.isFinite(value) || Math.abs(value) <= MAX_LITERAL_NUMBER;
}

/** The HTTP status of a failure, under a name that says so. */
export function isStatus(name: string, snapshot: Snapshot | undefined): boolean {
  const value = snapshot?.kind === 'primitive' ? snapshot.value : undefined;
  return /status|code$/i.test(name) && typeof value === 'number' && value >= 400 && value < 600;
}

/** Such as `statusCode 404`, `favorited as true` or `no tags`. */
export function fieldInWords(name: string, value: Snapshot | undefined): string {
  if (!value || (value.kind === 'array' && value.length === 0)) return `no ${name}`;
  return `${name} ${/^[a-z]/.test(describe(value)) ? 'as ' : ''}${describe(value)}`;
}

/** Such as `year 2024 and month 2`: the fields that an assertion is about, if they are short. */
export function fieldsOf({ snapshot, paths }: Pick<Assertion, 'snapshot' | 'paths'>): string | undefined {
  if (snapshot.kind !== 'object') return undefined;
  const simple = snapshot.keys.flatMap((key, index) => {
    const item = snapshot.items[index]!;
    const isShort =
      item.kind === 'close' ||
      (item.kind === 'primitive' && item.value !== undefined && printSnapshot(item).length <= MAX_FIELD_LENGTH);
    return isShort && !(key === 'name' && snapshot.type?.endsWith('Error'))
      ? [{ key, text: `${key} ${describe(item)}` }]
      : [];
  });
  const shown =
    simple.length <= MAX_LISTED
      ? simple
      : simple.filter(({ key }) => paths.some(([first]) => first === key)).slice(0, MAX_LISTED);
  return shown.length > 0 ? listOf(shown.map(({ text }) => text)) : undefined;
}

/** Such as `size at 2`: what an assertion on the state of the object `name` is about. */
export function stateOf(name: string, assertion: Assertion): string {
  const [path] = assertion.paths;
  const part = path?.length ? at(assertion.snapshot, path) : undefined;
  if (part && typeof path![0] === 'string')
    return `${path!.filter((key) => typeof key === 'string').join('.')} ${/^[-\d]/.test(describe(part)) && part.kind !== 'array' ? 'at' : 'as'} ${describe(part)}`;
  const fields = fieldsOf(assertion);
  return `${name} ${fields ? `with ${fields}` : `as ${describe(assertion.snapshot)}`}`;
}

/** A value in a few words, for a test's name. */
export function describe(snapshot: Snapshot): string {
  if (snapshot.kind === 'close') return snapshot.value === 0 ? '0' : `about ${Number(snapshot.value.toPrecision(3))}`;
  if (snapshot.kind === 'date')
    return Number.isNaN(snapshot.time)
      ? 'an invalid date'
      : new Date(snapshot.time).toISOString().replace(/(T00:00:00)?\.000Z$/, '');
  if (snapshot.kind === 'function') return 'a function';
  if (snapshot.kind === 'collection')
    return `a ${snapshot.type} of size ${snapshot.items.length / (snapshot.type === 'Map' ? 2 : 1)}`;
  const text = printSnapshot(snapshot)
    .replace(/^(?:new \w+Array|Buffer\.from)\((.*)\)$/, '$1')
    .replace(/expect\.closeTo\(([^,]+), -?\d+\)/g, (_, value: string) => String(Number(Number(value).toPrecision(3))));
  const empty = { "''": 'an empty string', '[]': 'an empty array', '{}': 'an empty object' }[text];
  if (empty || (text.length <= MAX_VALUE_LENGTH && !/expect\.|new |^\[+\{/.test(text))) return empty ?? text;
  if (snapshot.kind === 'array') return describeList(snapshot);
  if (snapshot.kind !== 'object') {
    const long =
      snapshot.kind === 'longText' ? snapshot.head : snapshot.kind === 'primitive' ? String(snapshot.value) : text;
    return printString(`${[...long].slice(0, MAX_VALUE_LENGTH - 8).join('')}...`);
  }
  const tag = tagOf(snapshot);
  if (snapshot.type && snapshot.type !== 'Object') return withArticle(snapshot.type);
  return tag
    ? `${withArticle(tag)} object`
    : `an object with ${fieldsOf({ snapshot, paths: [] }) ?? listOf(snapshot.keys.slice(0, MAX_LISTED))}`.replace(
        / with $/,
        '',
      );
}

function describeList(list: Snapshot & { kind: 'array' }): string {
  const leavesOf = (snapshot: Snapshot): Snapshot[] =>
    snapshot.kind === 'array' ? snapshot.items.flatMap(leavesOf) : [snapshot];
  const tags = leavesOf(list).map(tagOf);
  if (tags.length > 0 && tags.length <= MAX_LISTED && tags.every(Boolean))
    return listOf(tags.map((tag) => withArticle(tag!)));
  return `${list.length === 1 ? 'one' : list.length} ${list.type === 'Array' ? 'item' : 'byte'}${list.length === 1 ? '' : 's'}`;
}

/** The discriminant of a tagged object. */
function tagOf(snapshot: Snapshot): string | undefined {
  const tag =
    snapshot.kind === 'object'
      ? snapshot.items[snapshot.keys.findIndex((key) => /^(type|kind|status)$/.test(key))]
      : undefined;
  return tag?.kind === 'primitive' && typeof tag.value === 'string' && /^[\w-]{1,20}$/.test(tag.value)
    ? tag.value
    : undefined;
}
