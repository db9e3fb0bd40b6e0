import { hash } from 'node:crypto';

const ending = (words: string): RegExp =>
  new RegExp(String.raw`\b(${words})( (value|hex|base64|b64|hash|dev|prod|test|live|v?\d+))*$`);

/** A name that ends like this holds a secret, unless its value is a label. */
const SECRET_NAME = ending(
  'secrets?|passwords?|passwd|pwd|passphrase|apikey|salt|pepper|(db|smtp|mail|admin|user) pass|(api|secret|private|access|signing|encryption|master|licen[cs]e|jwt|hmac) keys?',
);
const TOKEN_NAME = ending('tokens?');
/** These also name lexers' tokens and maps' keys, so the value must look like a secret too. */
const DOUBTFUL_NAME =
  /\b(secrets?|passwords?|credentials?|keys?|tokens?|pass|auth|authorization|bearer|jwt|cookie|dsn|webhook)\b/;
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@/;
/** A field's type or rule, a route, or a word in another script. */
const LABEL =
  /^(string|text|hidden|required|optional|true|false|null|[a-z]*\/[a-z/:-]+|\P{ASCII}+|(required|string)\|.*)$/u;
const FAULT_WORD = /\b(err|error|invalid|missing|wrong|incorrect|required|expired|mismatch)\b/;
const ACTION_WORD = /\b(set|reset|change|update|forgot)\b/;
const MESSAGE_WORD = /\b(password|is|be|must|too)\b/;
const MIN_LENGTH = 4;
/** What a stand-in keeps, so that it is still a URL, a header, a key or a string literal's content. */
const KEPT = String.raw`^[a-z][a-z\d+]*:\/\/|^(?:Bearer|Basic) |-----[A-Z ]+-----|%[\da-fA-F]{2}|\\(?:u\{\w+\}|u\w{4}|x\w{2}|.)`;
const PARTS = new RegExp(String.raw`(${KEPT})|[\p{L}\d]`, 'gsu');

/** Which of two stand-ins: a test is found with one, and proven with the other. */
export type Variant = 0 | 1;

/** Whether the value of a constant, property or variable of that name is taken for a secret. */
export function isSecret(name: string, value: string): boolean {
  if (URL_WITH_PASSWORD.test(value)) return true;
  const words = wordsOf(name);
  if (value.length < MIN_LENGTH || !/[\p{L}\d]/u.test(value) || isLabel(words, value)) return false;
  return (
    SECRET_NAME.test(words) ||
    (TOKEN_NAME.test(words) && /^(?=.*[-_])[a-z\d_-]{16,}$/.test(value)) ||
    (DOUBTFUL_NAME.test(words) && looksRandom(value))
  );
}

export function looksRandom(value: string): boolean {
  const text = value.replace(/^(Bearer|Basic) /, '');
  if (/^-----BEGIN [A-Z ]+-----[^]{20}/.test(text)) return true;
  if (text.length < 12 || !/^[\w+/=.:~!@#$%&*?-]+$/.test(text)) return false;
  const isAlphabet = text.length >= 26 && new Set(text).size === text.length && /abcd/i.test(text);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return (
    !isAlphabet &&
    ((count(/\d/g) >= 5 && count(/[a-z]/gi) >= 3) ||
      count(/\d[a-z]/gi) >= 2 ||
      (count(/\d/g) >= 2 && text.length >= 20) ||
      count(/[a-z][A-Z]{2}/g) >= 2)
  );
}

/**
 * Text of the same length and make as `value`: digits for digits, letters for letters, and the same punctuation. The
 * two variants differ from each other in every such place.
 */
export function standInFor(value: string, variant: Variant): string {
  // Equal values get equal stand-ins. So few bits of the hash are used that a guess at the value cannot be checked.
  const seed = hash('sha1', value, 'buffer')[0]!;
  const picks = hash('sha512', String(seed), 'buffer');
  const isHex = /^(0x)?[\da-f-]{16,}$/i.test(value);
  const letters = isHex ? ['abc', 'def'] : ['bcdfghjklm', 'npqrstvwxz'];
  const make = (shift: number): string =>
    value.replace(PARTS, (part, kept: string | undefined, at: number) => {
      if (kept || (isHex && at < 2 && /^0x/i.test(value))) return part;
      const alphabet = (/\d/.test(part) ? ['123', '456'] : letters)[variant]!;
      const pick = alphabet[(picks[at % picks.length]! + shift) % alphabet.length]!;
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
  if (LABEL.test(value)) return true;
  const name = nameWords.split(' ');
  const words = wordsOf(value).replace(/^x /, '').split(' ');
  if (/^[\p{L}'’]+[,:]?( ([\p{L}'’]+|\d+)[,.!?:]?)+$/u.test(value))
    return !/^[a-z]/.test(value) || (name.at(-1) === 'password' && MESSAGE_WORD.test(value));
  if (!/^[a-z_./-]+$/i.test(value)) return false;
  // The code of an error or an action.
  if (FAULT_WORD.test(`${nameWords} ${words.join(' ')}`)) return true;
  if (ACTION_WORD.test(nameWords) && name.at(-1) === 'password') return true;
  const isWeakSecret = name.length > 1 && name.at(-1) === 'secret' && /^[a-z-]+$/.test(value);
  return !isWeakSecret && words.every((word) => name.includes(word));
}
