import type { Vocabulary } from '../../../shared/facts.ts';
import { isVagueName, numberMeaningOf, stringMeaningOf } from '../../../shared/name-meanings.ts';
import { free, type Expr } from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import { numbersFor, stringsFor } from '../samples/by-name.ts';
import { MAX_PLAIN_LENGTH } from '../samples/formats.ts';
import { CHARACTERS, EDGE_NUMBERS } from '../samples/scalars.ts';
import { LIMITS, SCALARS } from '../tuning.ts';
import { rankedFormats } from './expected-formats.ts';
import { PatternSampler } from './patterns.ts';

/** Makes and varies numbers and strings, from their names, the code's constants and what earlier runs showed. */
export class Scalars {
  readonly #random: Random;
  readonly #numbers: number[];
  readonly #words: string[];
  readonly #samplers: PatternSampler[];
  /** Whole strings that the code produced or accepted. */
  readonly #learned: string[] = [];
  readonly #odd = new Set<string>();
  /** Pieces that the code compared its input with. */
  readonly #tokens: string[];

  /** Each format, weighted by how well it suits the code and by how often one of its texts has led somewhere new. */
  readonly #formats: { texts: string[]; weight: number }[];
  readonly #samples: NonNullable<Vocabulary['samples']>;
  /** Texts in the format that the code seems to read, if any. */
  readonly expectedTexts: string[];

  constructor(random: Random, vocabulary: Vocabulary) {
    const { numbers, strings, patterns, samples = {} } = vocabulary;
    const formats = rankedFormats(vocabulary);
    this.#formats = formats.map(({ texts, fit }) => ({ texts, weight: 1 + fit * SCALARS.formatWeightIfExpected }));
    this.expectedTexts = formats[0]!.fit === 1 ? formats[0]!.texts : [];
    this.#samples = samples;
    this.#random = random;
    this.#numbers = numbers;
    this.#words = strings;
    this.#tokens = strings.filter((text) => text.length > 0 && text.length <= 16);
    this.#samplers = patterns.flatMap(({ source, flags }) => PatternSampler.of(source, flags));
  }

  learn(text: string, isOdd = false): void {
    if (isOdd && !this.#learned.includes(text)) this.#odd.add(text);
    if (text.length > 0 && text.length <= LIMITS.textLength) this.#remember(this.#learned, text);
  }

  credit(text: string): void {
    for (const format of this.#formats) if (format.texts.includes(text)) format.weight += SCALARS.formatWeightPerFind;
  }

  learnToken(token: string): void {
    if (token.length > 0 && token.length <= 20) this.#remember(this.#tokens, token);
  }

  samplesFor(name: string): (string | number)[] {
    return Object.hasOwn(this.#samples, name) ? this.#samples[name]! : [];
  }

  #fromProject(name: string, type: 'string' | 'number'): Expr | undefined {
    const samples = this.samplesFor(name).filter((value) => typeof value === type);
    return samples.length > 0 && this.#random.chance(SCALARS.fromProject)
      ? free(this.#random.pick(samples))
      : undefined;
  }

  number(name: string): Expr {
    const random = this.#random;
    const known = this.#fromProject(name, 'number');
    if (known) return known;
    if (random.chance(numberMeaningOf(name) ? SCALARS.numberByName : SCALARS.everydayNumber))
      return free(random.pick(numbersFor(name)));
    if (this.#numbers.length > 0 && random.chance(SCALARS.numberFromCode))
      return free(tidy(random.pick(this.#numbers) + random.pick([0, 0, 0, 1, -1])), true);
    return free(random.pick(EDGE_NUMBERS), true);
  }

  string(name: string): Expr {
    const random = this.#random;
    const known = this.#fromProject(name, 'string');
    if (known) return known;
    if (random.chance(stringMeaningOf(name) && !isVagueName(name) ? SCALARS.stringByName : SCALARS.everydayString))
      return free(random.pick(stringsFor(name)));
    if (random.chance(SCALARS.emptyString)) return free('');
    if (random.chance(SCALARS.format)) return this.#formatted(name);
    if (this.#samplers.length > 0 && random.chance(SCALARS.fromPattern))
      return free(random.pick(this.#samplers).sample(random), true);
    if (this.#learned.length > 0 && random.chance(SCALARS.learned)) {
      const text = random.pick(this.#learned);
      return free(text, this.#odd.has(text) || /\d{7}|\\|.{33}/.test(text));
    }
    if (this.#words.length > 0 && random.chance(SCALARS.fromCode)) return free(random.pick(this.#words));
    return free(Array.from({ length: random.between(1, 4) }, () => this.#token()).join(''), true);
  }

  varyNumber(value: number): number {
    const random = this.#random;
    const sign = random.pick([1, -1]);
    switch (random.between(0, 7)) {
      case 0:
      case 1:
        return tidy(value + sign);
      case 2:
        return tidy(value + sign * random.between(2, 12));
      case 3:
        return -value || 0;
      case 4:
        return tidy(value * random.pick([2, 10, 0.5, 0.1]));
      case 5:
        return tidy(value + sign * random.pick([0.5, 0.1, 0.25, 0.01]));
      case 6:
        return tidy(value + sign * random.between(1, Math.max(30, Math.min(Math.abs(value), 1e9))));
      default:
        return random.pick(this.#numbers.length > 0 && random.chance(0.6) ? this.#numbers : EDGE_NUMBERS);
    }
  }

  /** `text` with `other` in it, or a piece of `other`. */
  related(text: string, other: string): string {
    const random = this.#random;
    const cut = (of: string): number => random.pick([0, of.length, random.between(0, of.length)]);
    if (random.chance(0.4)) return other.slice(...[cut(other), cut(other)].sort((a, b) => a - b));
    const at = cut(text);
    return (text.slice(0, at) + other + text.slice(at)).slice(0, LIMITS.textLength);
  }

  varyString(text: string): string {
    const random = this.#random;
    const characters = [...text];
    const at = random.chance(0.25) ? characters.length : random.between(0, characters.length);
    const splice = (count: number, insert = ''): string =>
      characters.toSpliced(at, count, insert).join('').slice(0, LIMITS.textLength);
    switch (random.between(0, 9)) {
      case 0:
        return splice(random.between(1, 3));
      case 1:
        return characters.slice(0, at).join('');
      case 2:
        return splice(1, this.#token());
      case 3:
        return splice(0, this.#learned.length > 0 ? random.pick(this.#learned) : text);
      case 4:
        return random.chance(0.6) ? text.toUpperCase() : splice(1, characters[at]?.toUpperCase());
      case 5:
        return replaceOne(text, /\d+/g, random, (digits) =>
          String(Math.abs(Math.round(this.varyNumber(Number(digits))))).padStart(digits.length, '0'),
        );
      case 6:
        return replaceOne(text, /[a-z][\w-]*/gi, random, () => this.#token());
      default:
        return splice(0, this.#token());
    }
  }

  /** A sample of a common format. The code may need only part of a long one, or of one that is foreign to it, so shrinking may cut those. */
  #formatted(name: string): Expr {
    const text = this.#random.pick(this.#random.weighted(this.#formats, ({ weight }) => weight).texts);
    const isForeign = this.expectedTexts.length > 0 ? !this.expectedTexts.includes(text) : !isVagueName(name);
    return free(text, isForeign || text.length > MAX_PLAIN_LENGTH);
  }

  #token(): string {
    const random = this.#random;
    if (this.#samplers.length > 0 && random.chance(0.1)) return random.pick(this.#samplers).sample(random);
    return random.pick(this.#tokens.length > 0 && random.chance(0.65) ? this.#tokens : CHARACTERS);
  }

  #remember(list: string[], text: string): void {
    if (list.includes(text)) return;
    if (list.length < SCALARS.maxLearned) list.push(text);
    else list[this.#random.between(0, list.length - 1)] = text;
  }
}

/** Rids a number of the noise that float arithmetic adds. */
export function tidy(value: number): number {
  return (Number.isInteger(value) ? value : Number(value.toPrecision(12))) || (Number.isNaN(value) ? value : 0);
}

function replaceOne(text: string, pattern: RegExp, random: Random, replace: (match: string) => string): string {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return text;
  const { 0: match, index } = random.pick(matches);
  return text.slice(0, index) + replace(match) + text.slice(index + match.length);
}
