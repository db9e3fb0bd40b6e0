import { STRING, type Vocabulary } from '../../../shared/facts.ts';
import type { Expr, Primitive } from '../../../shared/program.ts';

/** What the builder of a built-in type draws on. The same builder serves for typical and for random values. */
export interface BuiltinKit {
  /** The slot's name. */
  name: string;
  vocabulary: Vocabulary;
  /** The type has type arguments. */
  hasArguments: boolean;
  /** One of these, of which the first is the most typical. */
  choose<T>(items: readonly T[]): T;
  /** Likewise, as a literal that can be varied. A text with a `name` can be replaced by any other of that name. */
  sample(candidates: readonly Primitive[], name?: string): Expr;
  text(name: string): Expr;
  /** A value of the type's `index`th argument. */
  argument(index: number, name?: string): Expr;
  /** A list of values of its first. */
  list(name?: string): Expr;
  listOf(make: () => Expr): Expr;
}

/** Gives nothing if the type does not exist where the tests run. */
export type Build = (kit: BuiltinKit) => Expr | undefined;

export const withRole = (sample: Expr, name: string | undefined): Expr =>
  name === undefined ? sample : { ...sample, slot: { name, shape: STRING } };
