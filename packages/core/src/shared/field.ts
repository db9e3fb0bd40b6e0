import type { Constraints } from './constraints.ts';

/** An index into `FileFacts.shapes`, which lets shapes refer to themselves. */
export type ShapeId = number;

/** A parameter, a property or an element. */
export interface Field {
  name: string;
  shape: ShapeId;
  isOptional?: boolean;
  isRest?: boolean;
  isReadonly?: boolean;
  /** It is optional only for want of a type, and the code uses it. */
  isUsed?: boolean;
  /** It refers to another entity, and is optional only so that a cycle of them ends. */
  isRelation?: boolean;
  constraints?: Constraints;
}
