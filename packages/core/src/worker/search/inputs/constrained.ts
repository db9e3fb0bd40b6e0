import type { Constraints, TextFormat } from '../../../shared/constraints.ts';
import type { Field } from '../../../shared/field.ts';
import type { Primitive } from '../../../shared/program.ts';
import { Random } from '../../../shared/random.ts';
import { numbersFor, stringsFor, VALID_TEXTS } from '../samples/by-name.ts';
import { FORMATS } from '../samples/formats.ts';
import { LIMITS } from '../tuning.ts';
import { PatternSampler } from './patterns.ts';

const PATTERN_SAMPLES = 30;
const ENOUGH = 3;

/** A value that breaks one rule, and what is wrong with it in words, such as `is shorter than 8 characters`. */
export interface Violation {
  rule: string;
  value: Primitive;
}

const samplersOf = (rules: Constraints): PatternSampler[] =>
  cached(rules, 'samplers', () =>
    (rules.patterns ?? []).flatMap(({ source, flags }) => PatternSampler.of(source, flags)),
  );

/** Whether a value keeps every rule but `format`, which only its library could judge. */
export function satisfies(value: Primitive, rules: Constraints): boolean {
  if (rules.oneOf) return rules.oneOf.includes(value as string);
  if (typeof value === 'number') {
    const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity, isInteger, multipleOf } = rules;
    const isInRange = value >= min && value <= max && value > above && value < below;
    return (
      isInRange && (!isInteger || Number.isInteger(value)) && (!multipleOf || Number.isInteger(value / multipleOf))
    );
  }
  if (typeof value !== 'string') return true;
  const { minLength = 0, maxLength = Infinity, startsWith = '', endsWith = '', includes = '' } = rules;
  return (
    value.length >= minLength &&
    value.length <= maxLength &&
    value.startsWith(startsWith) &&
    value.endsWith(endsWith) &&
    value.includes(includes) &&
    samplersOf(rules).every(({ regexp }) => regexp.test(value))
  );
}

const known = new WeakMap<Constraints, Record<string, unknown>>();

function cached<T>(rules: Constraints, key: string, make: () => T): T {
  const results = known.get(rules) ?? known.set(rules, {}).get(rules)!;
  return (results[key] ??= make()) as T;
}

/** The numbers that suit a slot's name and keep its rules, or else others that keep them. */
export function numbersIn({ name, constraints: rules }: Field): number[] {
  return rules ? cached(rules, 'numbers', () => validNumbers(numbersFor(name), rules)) : numbersFor(name);
}

export function stringsIn({ name, constraints: rules }: Field, owner?: string): string[] {
  const natural = stringsFor(name, owner);
  return rules ? cached(rules, `strings ${owner}`, () => validStrings(natural, rules)) : natural;
}

function validNumbers(natural: number[], rules: Constraints): number[] {
  const low = rules.min ?? rules.above ?? Math.min(0, (rules.max ?? rules.below ?? 10) - 10);
  const high = rules.max ?? rules.below ?? low + 10;
  const step = rules.multipleOf ?? 1;
  const middle = (low + high) / 2;
  const inRange = [Math.round(middle / step) * step, middle, Math.ceil(low / step) * step + step, low, high];
  return firstValid(rules, natural, [() => natural, () => inRange]);
}

function validStrings(natural: string[], rules: Constraints): string[] {
  const { format, minLength = 0, maxLength = Infinity, startsWith = '', endsWith = '', includes = '' } = rules;
  const base = format ? VALID_TEXTS[format] : natural;
  const room = startsWith.length + includes.length + endsWith.length;
  const fitted = (text: string, index: number): string => {
    let body = text;
    while (body.length < Math.min(minLength - room, LIMITS.bulkLength))
      body += (text.includes(' ') ? '. ' : format ? '' : '-') + base[++index % base.length];
    return startsWith + body.slice(0, maxLength - room).replace(/[ .-]$/, 's') + includes + endsWith;
  };
  const random = new Random(1);
  return firstValid(rules, base, [
    () => base,
    () => base.map(fitted),
    () => [...Object.values(VALID_TEXTS), ...Object.values(FORMATS)].flat(),
    () => samplersOf(rules).flatMap((each) => Array.from({ length: PATTERN_SAMPLES }, () => each.sample(random))),
  ]);
}

function firstValid<T extends string | number>(rules: Constraints, fallback: T[], sources: (() => T[])[]): T[] {
  const isValid = (value: unknown): value is T => typeof value === typeof fallback[0] && satisfies(value as T, rules);
  const found = new Set([rules.example, ...(rules.oneOf ?? [])].filter(isValid));
  for (const [index, source] of sources.entries())
    if (found.size < (index < 2 ? ENOUGH : 1)) for (const value of source().filter(isValid)) found.add(value);
  return found.size > 0 ? [...found] : fallback;
}

/** The number of elements nearest to `wanted` that a list may have. */
export function validLength(wanted: number, { minItems = 0, maxItems = Infinity }: Constraints = {}): number {
  return Math.min(Math.max(wanted, minItems), maxItems, LIMITS.listItems);
}

/** Longer at the front, where an address or a token can take more. */
function resized(text: string, length: number): string {
  return length <= text.length ? text.slice(0, length) : text.padStart(length, text[0] ?? 'a');
}

const isWritable = (length: number | undefined): length is number =>
  length !== undefined && length >= 0 && length <= LIMITS.textLength;

/** For each of a field's rules, a value like `valid` that is just past it. */
export function violationsOf({ constraints: rules }: Field, valid: Primitive): Violation[] {
  if (!rules) return [];
  const found: Violation[] = [];
  const add = (rule: string, value: Primitive): void => void found.push({ rule, value });
  const { min, max, above, below, minLength = 0, maxLength = Infinity, format } = rules;
  if (typeof valid === 'number') {
    if (min !== undefined) add(`is below ${min}`, min - 1);
    if (max !== undefined) add(`is above ${max}`, max + 1);
    if (above !== undefined) add(`is not above ${above}`, above);
    if (below !== undefined) add(`is not below ${below}`, below);
    if (rules.isInteger) add('is not a whole number', valid === max ? valid - 0.5 : valid + 0.5);
    if (rules.multipleOf) add(`is not a multiple of ${rules.multipleOf}`, valid + rules.multipleOf / 2);
    if (rules.oneOf) add('is not an allowed value', Math.max(...rules.oneOf.map(Number)) + 1);
  } else if (typeof valid === 'string') {
    if (format) add(`is not ${FORMAT_WORDS[format]}`, format === 'password' ? 'password' : 'not valid!');
    if (isWritable(minLength - 1))
      add(minLength === 1 ? 'is empty' : `is shorter than ${minLength} characters`, resized(valid, minLength - 1));
    if (isWritable(maxLength + 1)) add(`is longer than ${maxLength} characters`, resized(valid, maxLength + 1));
    if (rules.oneOf) add('is not an allowed value', 'unknown');
    if (rules.startsWith) add(`does not start with ${rules.startsWith}`, `!${valid}`);
    if (rules.endsWith) add(`does not end with ${rules.endsWith}`, `${valid}!`);
    if (rules.includes) add(`lacks ${rules.includes}`, valid.replaceAll(rules.includes, ''));
    const changes = [
      `${valid} !`,
      `! ${valid}`,
      ...[/\d/g, /[A-Z]/g, /[a-z]/g, /\W/g].map((part) => valid.replace(part, '_')),
    ];
    for (const { regexp } of samplersOf(rules)) {
      const wrong = changes.find((text) => !regexp.test(text));
      if (wrong !== undefined) add(`does not match ${regexp}`, wrong);
    }
  }
  return found;
}

/** The valid values that lie on a field's bounds. */
export function boundsOf({ constraints: rules }: Field, valid: Primitive): Violation[] {
  if (!rules) return [];
  const lengths =
    typeof valid === 'string' && !rules.format ? [rules.minLength, rules.maxLength].filter(isWritable) : [];
  const numbers = typeof valid === 'number' ? [rules.min, rules.max].filter((bound) => bound !== undefined) : [];
  return [
    ...[...new Set(lengths)].map((length) => ({
      rule: `is ${length} characters long`,
      value: resized(valid as string, length),
    })),
    ...[...new Set(numbers)].map((value) => ({ rule: `is ${value}`, value })),
  ].filter(({ value }) => satisfies(value, rules));
}

const FORMAT_WORDS: Record<TextFormat, string> = {
  email: 'an email address',
  url: 'a URL',
  uuid: 'a UUID',
  instant: 'a date and time',
  date: 'a date',
  time: 'a time',
  ip: 'an IP address',
  phone: 'a phone number',
  colour: 'a colour',
  json: 'JSON',
  base64: 'Base64',
  hex: 'hexadecimal',
  password: 'a strong password',
  objectId: 'an object id',
  cuid: 'a CUID',
  ulid: 'a ULID',
  jwt: 'a JWT',
  numeric: 'a number',
  alphanumeric: 'alphanumeric',
};
