import { types } from 'node:util';
import { free, placesOf, replaced, type ExprOf, type Place, type Program } from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import type { Lookup } from '../../runtime/probe.ts';
import { LIMITS } from '../tuning.ts';
import { PatternSampler } from './patterns.ts';
import type { Steering } from './steer.ts';
import { isFree } from './vary.ts';

const keys = new WeakMap<object, unknown[]>();

/** What a lookup could find in a table. */
export function keysIn(table: unknown): unknown[] {
  if (typeof table !== 'object' || table === null || types.isProxy(table) || ArrayBuffer.isView(table)) return [];
  if (!keys.has(table)) {
    const all =
      types.isMap(table) || types.isSet(table) ? [...table.keys()] : Array.isArray(table) ? table : Object.keys(table);
    keys.set(
      table,
      all.slice(0, LIMITS.tableKeys).filter((key) => typeof key === 'string' || typeof key === 'number'),
    );
  }
  return keys.get(table)!;
}

/** Changes a program so that a search of a table or a text finds something. */
export class LookupSteering {
  readonly #steering: Steering;
  readonly #random: Random;
  readonly #samplers = new Map<string, PatternSampler | undefined>();

  constructor(steering: Steering, random: Random) {
    this.#steering = steering;
    this.#random = random;
  }

  /** `key` is the entry of a table to aim at, or else any. */
  towards(program: Program, [within, sought]: Lookup, key?: string): Program | undefined {
    const random = this.#random;
    if (types.isRegExp(within) || types.isRegExp(sought)) {
      const [pattern, text] = types.isRegExp(within) ? [within, sought] : [sought as RegExp, within];
      const sample = this.#samplerOf(pattern)?.sample(random);
      if (typeof text !== 'string' || sample === undefined) return undefined;
      return random.chance(0.6)
        ? this.#steering.towards(program, [text, sample], true)
        : this.#insert(program, text, sample);
    }
    if (typeof within === 'string') {
      if (typeof sought !== 'string') return undefined;
      // The text may be a fixed alphabet, in which a piece of the input is sought.
      const isAlphabet = within !== '' && !textsOf(program).some((place) => overlaps(textAt(place), within));
      return isAlphabet && random.chance(0.5)
        ? this.#steering.towards(program, [sought, random.pick([...within])], true)
        : this.#insert(program, within, sought);
    }
    const wanted = key ?? random.pick(keysIn(within));
    if (wanted === undefined) return undefined;
    const place =
      key?.length === 1 && typeof sought === 'string' && random.chance(0.9)
        ? textsOf(program).find((each) => textAt(each).includes(String(sought)))
        : undefined;
    if (place) {
      // Code that maps characters through a table can take many in one string, which makes one test in place of many.
      const characters = keysIn(within).filter((each) => typeof each === 'string' && each.length === 1);
      const from = characters.indexOf(key);
      return replaced(program, place, free(characters.slice(from, from + LIMITS.charactersPerText).join('')));
    }
    return this.#steering.towards(program, [sought, typeof sought === 'number' ? Number(wanted) : wanted], true);
  }

  #insert(program: Program, searched: string, piece: string): Program | undefined {
    const random = this.#random;
    const texts = textsOf(program);
    const related = texts.filter((place) => overlaps(textAt(place), searched));
    const place = random.pick(related.length > 0 ? related : texts) as Place | undefined;
    if (!place) return undefined;
    const text = textAt(place);
    const start = Math.max(0, text.indexOf(searched));
    const end = text.includes(searched) ? start + searched.length : text.length;
    const at = random.pick([start, end, random.between(start, end)]);
    const next = text.slice(0, at) + piece + text.slice(at);
    return next.length <= LIMITS.textLength ? replaced(program, place, free(next, true)) : undefined;
  }

  #samplerOf({ source, flags }: RegExp): PatternSampler | undefined {
    if (!this.#samplers.has(source)) this.#samplers.set(source, PatternSampler.of(source, flags)[0]);
    return this.#samplers.get(source);
  }
}

export function textsOf(program: Program): Place[] {
  return placesOf(program).filter(({ node }) => isFree(node, 'string'));
}

export function textAt({ node }: Place): string {
  return (node as ExprOf<'literal'>).value as string;
}

function overlaps(a: string, b: string): boolean {
  return a === b || (a !== '' && b !== '' && (a.includes(b) || (a.length > 1 && b.includes(a))));
}
