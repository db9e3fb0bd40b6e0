import { ANY, STRING, type ObjectShape, type Shape } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { singularOf, wordsOf } from '../../../shared/name-meanings.ts';

/** `null` or `undefined`. */
export function isEmptyShape(shape: Shape): boolean {
  return shape.kind === 'constant' && shape.value.kind === 'literal' && (shape.value.value ?? null) === null;
}

/** Answers questions about a file's table of shapes. */
export class ShapeReader {
  readonly #shapes: Shape[];

  constructor(shapes: Shape[]) {
    this.#shapes = shapes;
  }

  of(id: ShapeId): Shape {
    return this.#shapes[id]!;
  }

  optionIdsOf(id: ShapeId): ShapeId[] {
    const shape = this.of(id);
    return shape.kind === 'union' ? shape.options.flatMap((option) => this.optionIdsOf(option)) : [id];
  }

  /** Every shape that a value of `id` may have. */
  optionsOf(id: ShapeId): Shape[] {
    const shape = this.of(id);
    return shape.kind === 'union' ? shape.options.flatMap((option) => this.optionsOf(option)) : [shape];
  }

  isUntyped({ shape: id }: Field): boolean {
    const shape = this.of(id);
    return id === ANY || (shape.kind === 'union' && shape.isGuess === true);
  }

  /** Untyped code reads a text as it reads a list, and only a plural name such as `octets` says which it wants. */
  isTextForList(option: ShapeId, { name, shape }: Field): boolean {
    if (option !== STRING || !this.isUntyped({ name, shape })) return false;
    const words = wordsOf(name);
    return singularOf(words) !== words && this.optionsOf(shape).some(({ kind }) => kind === 'array');
  }

  isFunction(shape: Shape): boolean {
    return shape.kind === 'object' && shape.calls.length > 0;
  }

  /** A literal could only imitate it. */
  hasBehaviour({ isClass, fields }: ObjectShape): boolean {
    return (
      isClass ||
      fields.some((field) => !field.isOptional && this.optionsOf(field.shape).some((each) => this.isFunction(each)))
    );
  }

  /** Whether a value of `id` is, or must hold, an object of one of these shapes. */
  leadsTo(id: ShapeId, targets: ShapeId[]): boolean {
    const reached = new Set(targets.length > 0 ? [id] : []);
    for (const each of reached) {
      const shape = this.of(each);
      if (targets.includes(each)) return true;
      const fields = shape.kind === 'object' ? shape.fields.filter(({ isOptional }) => !isOptional) : [];
      const inner =
        shape.kind === 'union'
          ? shape.options
          : shape.kind === 'array'
            ? [shape.item]
            : fields.map((field) => field.shape);
      for (const next of inner) reached.add(next);
    }
    return false;
  }

  /** What a value of `id` resolves to, if it may be a promise. */
  promisedBy(id: ShapeId): ShapeId | undefined {
    const promise = this.optionsOf(id).find((each) => each.kind === 'builtin' && each.name.startsWith('Promise'));
    return promise?.kind === 'builtin' ? (promise.arguments[0] ?? ANY) : undefined;
  }

  fits(have: ShapeId, want: ShapeId): boolean {
    if (have === want) return true;
    const [from, to] = [this.of(have), this.of(want)];
    if (to.kind === 'union') return to.options.some((option) => this.fits(have, option));
    if (from.kind === 'union') return from.options.every((option) => this.fits(option, want));
    if (from.kind === 'builtin' && to.kind === 'builtin') return from.name === to.name;
    if (from.kind !== 'object' || to.kind !== 'object' || from.name === undefined) return false;
    return (
      from.name === to.name ||
      to.producers.some(({ callee, isNew }) => isNew && callee.kind === 'import' && callee.of.local === from.name)
    );
  }
}
