import type { Primitive } from '../program.ts';
import { printEntries, printPrimitive, printString } from './literals.ts';

/** A literal for a primitive, a date, or lists and plain objects of them. */
export function printData(value: unknown): string {
  if (typeof value !== 'object' || value === null) return printPrimitive(value as Primitive);
  if (Object.prototype.toString.call(value) === '[object Date]')
    return `new Date(${printString((value as Date).toJSON() ?? '')})`;
  return Array.isArray(value)
    ? `[${value.map(printData).join(', ')}]`
    : printEntries(Object.entries(value).map(([key, item]) => [key, printData(item)]));
}
