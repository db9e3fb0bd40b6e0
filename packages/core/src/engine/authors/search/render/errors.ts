import { printSnapshot, printString } from '../../../../shared/print/literals.ts';
import { MAX_TEXT, type ErrorSnapshot } from '../../../../shared/snapshot.ts';
import type { PlainValue } from './matchers.ts';
import { withArticle } from './values-in-words.ts';

const MAX_MESSAGE_LENGTH = 64;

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
export function errorInWords({ type, message }: ErrorSnapshot, isRejection: boolean): [string, string?] {
  const verb = isRejection ? 'rejects with' : 'throws';
  const isTelling = /^[A-Z]/.test(type) && type !== 'Error' && type !== 'Object';
  const brief = `${verb} ${isTelling ? withArticle(type) : 'an error'}`;
  const gist = gistOf(message).replace(/["']/g, '');
  const isReadable = gist !== '' && gist.length <= MAX_MESSAGE_LENGTH && !/\p{C}/u.test(gist);
  return isReadable ? [brief, `${brief} saying "${gist}"`] : [brief];
}

/** A message's first sentence, or if that is long, the part before its details. */
function gistOf(message: string): string {
  const sentence = message.split(/(?<=\w)\.(\s|$)|\n/)[0]!;
  return sentence.length <= MAX_MESSAGE_LENGTH ? sentence : /^.{16,63}?(?=[:,;] )|^.{1,63}(?= )|.*/.exec(sentence)![0];
}
