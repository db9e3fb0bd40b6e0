import { printSnapshot, printString } from '../../../../shared/print/literals.ts';
import { MAX_TEXT, type ErrorSnapshot, type Snapshot } from '../../../../shared/snapshot.ts';
import { splitName } from '../../../../shared/verbs.ts';
import type { PlainValue } from './matchers.ts';
import { describe, isStatus, withArticle } from './values-in-words.ts';

const MAX_MESSAGE_LENGTH = 72;

export function isBuiltInError(type: string): boolean {
  return /^(Type|Range|Syntax|Reference|URI)?Error$/.test(type);
}

/**
 * What follows `expect(call)` or `expect(promise)` to pin an error: its class, its message and its own fields.
 * `className` is how the test can name a class that is not built in. Only a promise gets more than one matcher.
 */
export function errorMatchersFor(
  { type, name, message, fields }: ErrorSnapshot,
  isRejection: boolean,
  className?: string,
  plain: PlainValue = (code) => code,
): string[] {
  const subclass = isBuiltInError(type) && type !== 'Error' ? type : undefined;
  const known = className ?? subclass;
  const head = isRejection ? '.rejects' : '';
  const isCut = message.length >= MAX_TEXT;
  if (!fields && subclass && message && !isCut) return [`${head}.toThrow(new ${subclass}(${printString(message)}))`];
  if (!fields && !message) return [`${head}.toThrow(${known ?? 'Error'})`];
  const isNamed = !known && name !== undefined;
  const instance = known && isRejection ? [`.rejects.toBeInstanceOf(${known})`] : [];
  if (!fields && !isNamed && (isRejection || !known))
    return [...instance, `${head}.toThrow(${plain(printString(message))})`];

  const entries = [
    ...(known && !isRejection ? [`constructor: ${known}`] : isNamed ? [`name: ${printString(name)}`] : []),
    ...(message
      ? [`message: ${isCut ? `expect.stringContaining(${printString(message)})` : printString(message)}`]
      : []),
    ...(fields ? [printSnapshot({ ...fields, isPlain: true }).slice(2, -2)] : []),
  ];
  const expected = `{ ${entries.join(', ')} }`;
  return isRejection
    ? [...instance, `.rejects.toMatchObject(${expected})`]
    : [`.toThrow(expect.objectContaining(${expected}))`];
}

/** Such as `rejects with a RangeError`, and then, if the message is short enough, with what it says. */
export function errorInWords(
  { type, message, fields, isObject }: ErrorSnapshot,
  isRejection: boolean,
): [string, string?] {
  const verb = isRejection ? 'rejects with' : 'throws';
  const isTelling = /^[A-Z]/.test(type) && type !== 'Error' && type !== 'Object';
  const noun = isTelling ? type : isObject ? 'object' : 'error';
  const status = fields?.items.find((item, at) => isStatus(fields.keys[at]!, item));
  const brief = `${verb} ${status ? `a ${describe(status)} ${noun}` : withArticle(noun)}`;
  // A message that only repeats the class leaves the reason to a field.
  const isRedundant = splitName(message).every((word) => splitName(type).includes(word));
  const quoted = quotationOf(isRedundant ? (firstTextIn(fields) ?? '') : message);
  return quoted ? [brief, `${brief} saying ${quoted}`] : [brief];
}

/** The gist of a message in quotes, if a title can hold it. */
export function quotationOf(message: string): string | undefined {
  const gist = gistOf(message).replace(/"|(?<!\p{L})'|'(?!\p{L})/gu, '');
  return gist !== '' && gist.length <= MAX_MESSAGE_LENGTH && !/\p{C}/u.test(gist) ? `"${gist}"` : undefined;
}

/** With the name of the field that it is about, as in `{ email: ['is taken'] }`. */
function firstTextIn(snapshot: Snapshot | undefined, field = ''): string | undefined {
  if (snapshot?.kind === 'primitive') {
    const { value } = snapshot;
    return typeof value === 'string'
      ? /^(is|has|must|can)\b/.test(value)
        ? `${field} ${value}`.trim()
        : value
      : undefined;
  }
  if (!snapshot || !('items' in snapshot)) return undefined;
  return snapshot.items
    .map((item, at) => firstTextIn(item, 'keys' in snapshot ? snapshot.keys[at] : field))
    .find(Boolean);
}

/** A message's first sentence, or if that is long, the part before its details. */
function gistOf(message: string): string {
  // A package often puts its own name first.
  const sentence = message.replace(/^(\[[\w@/ -]+\]:?|[a-z][\w.-]*:) (?=\S+ \S)/, '').split(/(?<=\w)\.(\s|$)|\n/)[0]!;
  // What follows a colon or a bracket is as a rule the input again.
  const head = /^(\S+ \S+ .*?)(: | \()/.exec(sentence)?.[1] ?? sentence;
  return head.length <= MAX_MESSAGE_LENGTH
    ? head
    : (/^.{16,71}?(?=[:,;] )/.exec(sentence)?.[0] ?? `${/^.{1,68}(?= )|.*/.exec(sentence)![0]}...`);
}
