import { hash } from 'node:crypto';

/** Whole words that mark a secret wherever they end a name. */
const SECRET_WORD =
  /\b(secrets?|passwords?|passwd|pwd|passphrase|credentials?|apikey|dsn|salt|pepper|(api|secret|private|access|signing|encryption|master|license|licence|auth|client|service|session|jwt|hmac|app|admin) keys?|(access|refresh|auth|api|bearer|bot|admin|service) tokens?|(db|smtp|mail|admin|user) pass)( (value|base|hex|base64|b64|hash|dev|prod|test|live|v?\d+))*$/;
/** These also name lexers' tokens and maps' keys, so the value must look like a secret too. */
const DOUBTFUL_WORD =
  /\b(secrets?|passwords?|credentials?|keys?|tokens?|pass|auth|authorization|bearer|jwt|cookie|signature|webhook)\b/;
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@/;
/** What a stand-in keeps, so that it is still a URL, a header or a string literal's content. */
const KEPT = String.raw`^[a-z][a-z\d+]*:\/\/|^(?:Bearer|Basic) |-----[A-Z ]+-----|%[\da-fA-F]{2}|\\(?:u\{\w+\}|u\w{4}|x\w{2}|.)`;
const PARTS = new RegExp(String.raw`(${KEPT})|[\p{L}\d]`, 'gsu');

/** Which of two stand-ins: a test is found with one, and proven with the other. */
export type Variant = 0 | 1;

/** Whether the value of a constant, property or variable of that name is taken for a secret. */
export function isSecret(name: string, value: string): boolean {
  if (URL_WITH_PASSWORD.test(value)) return true;
  const words = wordsOf(name);
  if (SECRET_WORD.test(words)) return value.length >= 4 && !isLabel(words, value);
  return DOUBTFUL_WORD.test(words) && looksRandom(value);
}

/**
 * Text of the same length and make as `value`: digits for digits, letters for letters, and the same punctuation. The
 * two variants differ from each other in every such place.
 */
export function standInFor(value: string, variant: Variant): string {
  // Equal values get equal stand-ins. So few bits of the hash are used that a guess at the value cannot be checked.
  const seed = hash('sha1', value, 'buffer')[0]!;
  const isHex = /^(0x)?[\da-f-]{16,}$/i.test(value);
  const make = (attempt: number): string =>
    value.replace(PARTS, (part, kept: string | undefined, at: number) => {
      if (kept || (isHex && /x/i.test(part))) return part;
      const letters = isHex ? ['abc', 'def'] : ['bcdfghjklm', 'npqrstvwxz'];
      const alphabet = (/\d/.test(part) ? ['123', '456'] : letters)[variant]!;
      const pick = alphabet[(hash('sha1', `${seed} ${at}`, 'buffer')[0]! + attempt) % alphabet.length]!;
      return (/\p{Lu}/u.test(part) ? pick.toUpperCase() : pick).repeat(part.length);
    });
  const first = make(0);
  return first === value ? make(1) : first;
}

function wordsOf(name: string): string {
  return (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).join(' ').toLowerCase();
}

/** As in `PASSWORD = 'password'`, `forgotPassword: '/forgot-password'` or `password: 'Enter your password'`. */
function isLabel(nameWords: string, value: string): boolean {
  if (/^\/[a-z/:-]*$|^\p{L}[\p{L}'’]*[,:]?( [\p{L}\d'’]+[,.!?:]?)+$/u.test(value))
    return !nameWords.includes('passphrase');
  const last = nameWords.split(' ').at(-1)!;
  return (
    /^[a-z_./-]+$/i.test(value) &&
    wordsOf(value)
      .replace(/^x /, '')
      .split(' ')
      .every((word) => word === last || nameWords.includes(word))
  );
}

function looksRandom(value: string): boolean {
  const text = value.replace(/^(Bearer|Basic) /, '');
  if (text.startsWith('-----BEGIN')) return true;
  if (text.length < 12 || !/^[\w+/=.:~!@#$%&*-]+$/.test(text)) return false;
  // An alphabet for an encoding has no character twice.
  if (text.length >= 26 && new Set(text).size === text.length && /abcd/i.test(text)) return false;
  return (
    (/[a-z]/i.test(text) && (text.match(/\d/g) ?? []).length >= 3) ||
    /[a-z]\d+[a-z]+\d/i.test(text) ||
    (text.match(/[a-z][A-Z]/g) ?? []).length * 5 >= text.length
  );
}
