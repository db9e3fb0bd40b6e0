import type { ShapeId } from '../../../shared/field.ts';
import type { Expr, Program } from '../../../shared/program.ts';
import type { Roles } from './roles.ts';

/** A value that is at hand where a new one is needed. */
export interface InScope {
  expr: Expr;
  shape: ShapeId;
}

export interface ValueContext {
  scope: InScope[];
  flavour: Program['flavour'];
  depth: number;
  /** Only typical values. */
  isPlain?: boolean;
  /** The roles that the rest of the program has filled. */
  roles?(): Roles;
  /** Shared by one program's lists, since parallel lists often must agree in length. */
  lengths?: { last?: number };
  /** Inputs of earlier steps. What was stored under a key is found only under the same key. */
  earlier?: Expr[];
  /** The other arguments of the same call, one of which a callback may be handed. */
  siblings?: Expr[];
}

/** No value fits a shape. Thrown often, so there is one instance and no stack. */
export const UNBUILDABLE = new Error('No value fits this type.');

/** The result of `make`, or nothing if it needs a value that cannot be built. */
export function attempt<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch (error) {
    if (error === UNBUILDABLE) return undefined;
    throw error;
  }
}
