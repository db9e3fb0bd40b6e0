import { BOOLEAN, NEVER, type Signature } from '../../shared/facts.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import { literal, type Primitive } from '../../shared/program.ts';
import type { ShapeSink } from './usage.ts';

export function record(table: ShapeSink, fields: Field[]): ShapeId {
  return table.add({ kind: 'object', fields, calls: [], producers: [] });
}

export function constant(table: ShapeSink, value: Primitive): ShapeId {
  return table.add({ kind: 'constant', value: literal(value) });
}

export function oneOf(table: ShapeSink, options: ShapeId[]): ShapeId {
  return options.length > 0 ? table.add({ kind: 'union', options }) : NEVER;
}

/** Any of `options`, the first being the typical one. */
export function firstOf(table: ShapeSink, options: ShapeId[]): ShapeId {
  return table.add({ kind: 'union', options, isOrdered: true });
}

export function listOf(table: ShapeSink, item: ShapeId): ShapeId {
  return table.add({ kind: 'array', item });
}

export function optional(name: string, shape: ShapeId = BOOLEAN): Field {
  return { name, shape, isOptional: true };
}

/** Arguments are kept by name, so that each gets values that suit its name. */
export function argumentsOf(table: ShapeSink, { parameters }: Signature): ShapeId {
  return record(table, parameters);
}
