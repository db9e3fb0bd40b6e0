import type { Primitive } from './program.ts';

export const MAX_TEXT = 600;

/** What a test could assert about a value, as plain data. `isWhole`: `toEqual` with this would pass. */
export type Snapshot =
  | { kind: 'primitive'; value: Primitive }
  /** An inexact float, which must stay within half a unit of its `digits`th decimal. */
  | { kind: 'close'; value: number; digits: number }
  | { kind: 'longText'; head: string; tail: string; length: number }
  /** `members` are what it holds under names, as a match of a pattern does. */
  | { kind: 'array'; items: Snapshot[]; length: number; isWhole: boolean; type: string; members?: Snapshot }
  /** `unset` are the keys that are worth showing though their value is `undefined`. */
  | {
      kind: 'object';
      keys: string[];
      items: Snapshot[];
      isPlain: boolean;
      isWhole: boolean;
      type?: string;
      unset?: string[];
    }
  /** A Map's items alternate between keys and values. */
  | { kind: 'collection'; type: 'Map' | 'Set'; items: Snapshot[] }
  | { kind: 'date'; time: number }
  | { kind: 'regexp'; text: string }
  | { kind: 'function' }
  | { kind: 'opaque' };

/** What a test could assert about a thrown value. */
export interface ErrorSnapshot {
  /** Empty if it has none that is text. */
  message: string;
  /** The name of its class. */
  type: string;
  /** Its `name`, unless that is `Error`. */
  name?: string;
  /** What else it holds, such as a status. */
  fields?: Snapshot & { kind: 'object' };
  /** It is an object but no `Error`, as a framework's redirect is. */
  isObject?: true;
}

export type Path = (string | number)[];

export function isWhole(snapshot: Snapshot): boolean {
  return 'isWhole' in snapshot ? snapshot.isWhole : snapshot.kind !== 'opaque' && snapshot.kind !== 'longText';
}
