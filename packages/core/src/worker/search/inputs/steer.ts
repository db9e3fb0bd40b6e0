import {
  call,
  construct,
  free,
  get,
  literal,
  placesOf,
  replaced,
  type Expr,
  type ExprOf,
  type Place,
  type Program,
} from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import { SAMPLE_OF_TYPE } from '../samples/objects.ts';
import { UNIT_FACTORS } from '../samples/scalars.ts';
import { LIMITS } from '../tuning.ts';
import { tidy } from './scalars.ts';
import type { Values } from './values.ts';
import { isFree, type Variations } from './vary.ts';

/** The two values that a branch compared. */
export type Operands = readonly [unknown, unknown];

/** Changes a program so that a comparison that it made comes out equal, or just either side of that. */
export class Steering {
  readonly #values: Values;
  readonly #variations: Variations;
  readonly #random: Random;

  constructor(values: Values, variations: Variations, random: Random) {
    this.#values = values;
    this.#variations = variations;
    this.#random = random;
  }

  /** `isDirected`: the first operand is known to come from the input. */
  towards(program: Program, operands: Operands, isDirected = false): Program | undefined {
    // The input is usually on the left of a comparison.
    const [from, to] = isDirected || this.#random.chance(0.75) ? operands : [operands[1], operands[0]];
    const places = placesOf(program);
    if (typeof to === 'string' && typeof from === 'string') return this.#text(program, places, from, to);
    if (typeof to === 'number' && typeof from === 'number')
      return this.#values.attempt(() => this.#number(program, places, from, to));
    const isPrimitive = to === null || (typeof to !== 'object' && typeof to !== 'function' && typeof to !== 'symbol');
    return isPrimitive
      ? this.#retype(
          program,
          places,
          (node) => node.kind === 'literal' && node.value === from,
          free(to as number, true),
        )
      : undefined;
  }

  #number(program: Program, places: Place[], from: number, boundary: number): Program | undefined {
    const random = this.#random;
    const to = tidy(boundary + random.pick([0, 0, 0, 1, -1]));
    const numbers = places.filter(({ node }) => isFree(node, 'number'));
    const texts = places.filter(({ node }) => isFree(node, 'string'));
    const valueOf = ({ node }: Place): never => (node as ExprOf<'literal'>).value as never;
    const moves: (() => Program | undefined)[] = [];

    for (const place of numbers)
      if (Object.is(valueOf(place), from)) moves.push(() => replaced(program, place, free(to, true)));
    for (const place of places)
      if (place.node.kind === 'array' && place.node.items.length === from)
        moves.push(() => (isBulk(to) ? bulkList(program, place, to) : this.#variations.resized(program, place, to)));
    const lists = places.filter(({ node }) => node.kind === 'array' && node.items.length > 0);
    if (lists.length > 0 && Math.abs(to - from) <= LIMITS.listGrowth && random.chance(0.3)) {
      const place = random.pick(lists);
      moves.push(() => this.#variations.resized(program, place, place.node.items.length + to - from));
    }
    for (const place of texts) {
      const text: string = valueOf(place);
      const write = (next: string): Program => replaced(program, place, free(next, true));
      const digits =
        Number.isInteger(from) && to >= 0 ? new RegExp(`(?<!\\d)0*${Math.abs(from)}(?!\\d)`).exec(text) : null;
      if (digits)
        moves.push(() =>
          write(splice(text, digits.index, digits[0].length, String(to).padStart(digits[0].length, '0'))),
        );
      if (text.length === from && isBulk(to))
        moves.push(() => replaced(program, place, call(get(literal(text.at(-1) ?? 'a'), 'repeat'), free(to))));
      else if (text.length === from && to >= 0 && to <= LIMITS.textLength)
        moves.push(() => write(text.padEnd(to, text.at(-1) ?? 'a').slice(0, to)));
      if (!Number.isInteger(to) || to < 9 || to > 0xd7ff) continue;
      const character = String.fromCharCode(to);
      const spots = Number.isNaN(from)
        ? [text.length]
        : [...text].flatMap((each, index) => (each.charCodeAt(0) === from ? [index] : []));
      if (spots.length === 0) continue;
      if (to === boundary && to < 127) this.#values.scalars.learnToken(character);
      moves.push(() => write(splice(text, random.pick(spots), random.between(0, 1), character)));
    }
    if (moves.length > 0 && (numbers.length === 0 || random.chance(0.8))) return random.pick(moves)();
    if (numbers.length === 0 || !Number.isFinite(to - from)) return undefined;

    // No input equals the operand, so guess that it depends on one linearly.
    const place = random.pick(numbers);
    const value: number = valueOf(place);
    const next = random.pick([
      value + (to - from),
      value - (to - from),
      (value * to) / from,
      value + Math.round((to - from) / random.pick(UNIT_FACTORS)),
    ]);
    return Number.isFinite(next)
      ? replaced(
          program,
          place,
          free(
            Number.isInteger(value) && random.chance(0.7) ? Math.round(next) || 0 : tidy(Number(next.toPrecision(6))),
            true,
          ),
        )
      : undefined;
  }

  #text(program: Program, places: Place[], from: string, to: string): Program | undefined {
    const random = this.#random;
    if (Object.hasOwn(SAMPLE_OF_TYPE, to) && Object.hasOwn(SAMPLE_OF_TYPE, from)) {
      const typeOf = (node: Expr): string =>
        node.kind === 'literal' ? typeof node.value : node.kind === 'function' ? 'function' : 'object';
      return this.#retype(program, places, (node) => typeOf(node) === from, SAMPLE_OF_TYPE[to]!());
    }
    this.#values.scalars.learnToken(to);
    const texts = places.filter(({ node }) => isFree(node, 'string'));
    const textOf = ({ node }: Place): string => (node as ExprOf<'literal'>).value as string;
    const holders = texts.filter((place) => textOf(place).toLowerCase().includes(from.toLowerCase()));
    const name = Object.entries(program.env ?? {}).find(([, value]) => value === from)?.[0];
    if (name) return { ...program, env: { ...program.env, [name]: to } };
    const choices =
      holders.length > 0
        ? []
        : places.filter(({ node }) => node.kind === 'literal' && node.value === from && node.slot);
    if (choices.length > 0) return this.#retype(program, choices, () => true, literal(to));
    if (texts.length === 0) return undefined;
    const place = random.pick(holders.length > 0 ? holders : texts);
    const text = textOf(place);
    const at = random.chance(0.5)
      ? text.toLowerCase().indexOf(from.toLowerCase())
      : text.toLowerCase().lastIndexOf(from.toLowerCase());
    // A word may occur in pairs that must agree, as in an opening and a closing tag.
    const isEverywhere = from.length > 1 && random.chance(0.3);
    const next = at === -1 ? to : isEverywhere ? text.replaceAll(from, () => to) : splice(text, at, from.length, to);
    return next.length <= LIMITS.textLength ? replaced(program, place, free(next, next !== to)) : undefined;
  }

  /** Puts a value of another type in a slot, through a type escape if the slot does not take it. */
  #retype(program: Program, places: Place[], isSuspect: (node: Expr) => boolean, value: Expr): Program | undefined {
    const slotted = places.filter(({ node, parent }) => node.slot && parent && parent.node.kind !== 'escape');
    const suspects = slotted.filter(({ node }) => isSuspect(node));
    if (slotted.length === 0) return undefined;
    const place = this.#random.pick(suspects.length > 0 ? suspects : slotted);
    const fits = this.#values.optionsOf(place.node.slot!.shape).some((shape) => {
      if (shape.kind === 'any' || value.kind !== 'literal') return shape.kind === 'any';
      return (
        (shape.kind === typeof value.value && value.value !== null) ||
        (shape.kind === 'constant' && shape.value.kind === 'literal' && shape.value.value === value.value)
      );
    });
    return replaced(program, place, fits ? value : { kind: 'escape', items: [value] });
  }
}

/** A length that is best written as a count, such as one that sets off a size limit. */
function isBulk(length: number): boolean {
  return Number.isInteger(length) && length > LIMITS.writtenLength && length <= LIMITS.bulkLength;
}

function bulkList(program: Program, place: Place, length: number): Program | undefined {
  const { parent, node } = place;
  const [callee] = parent?.node.kind === 'new' ? parent.node.items : [];
  if (callee?.kind === 'global' && /\dArray$/.test(callee.name))
    return replaced(program, parent!, construct(callee.name, free(length)));
  return node.items[0] && replaced(program, place, call(get(construct('Array', free(length)), 'fill'), node.items[0]));
}

function splice(text: string, at: number, count: number, insert: string): string {
  return text.slice(0, at) + insert + text.slice(at + count);
}
