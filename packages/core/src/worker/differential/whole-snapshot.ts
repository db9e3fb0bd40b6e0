import { unmarked } from '../../shared/former-version.ts';
import { PROBE } from '../../shared/mutation-plan.ts';
import { isWhole, type Snapshot } from '../../shared/snapshot.ts';
import type { Snapshotter } from '../runtime/snapshotter.ts';

const OPAQUE: Snapshot = { kind: 'opaque' };
const MAX_VALUES = 200_000;
const MAX_DEPTH = 100;
/** For what may lead anywhere: an object that was seen already, and all within an instance that another one holds. */
const MAX_REMOTE_VALUES = 300;
const MAX_REMOTE_DEPTH = 9;
/** Built-in classes whose content shows only by iterating. */
const ITERATED = /^(Headers|URLSearchParams|FormData)$/;
const ERROR_KEYS = ['name', 'message', 'cause', 'errors'];

/** The key under which an error's snapshot names its class. */
export const CLASS_KEY = 'constructor';

/** Text as it reads whichever version made it. Nothing if it quotes probes, and so is not what users would see. */
export function comparableText(text: string): string | undefined {
  return text.includes(`${PROBE}.`) ? undefined : unmarked(text).replace(/__vi\w+_import_\d+__\./g, '');
}

/** All that is public in a value. The search's own snapshots stop at what a readable test could assert. */
export function wholeSnapshotOf(root: unknown, snapshotter: Snapshotter): Snapshot {
  const seen = new Set<object>();
  const parents = new Set<object>();
  let [left, remoteLeft] = [MAX_VALUES, MAX_REMOTE_VALUES];

  /** `distance` counts the instances on the way. */
  function capture(value: unknown, distance: number): Snapshot {
    if (left-- < 0) return OPAQUE;
    if (distance > 1) remoteLeft--;
    if (typeof value === 'string') {
      const text = comparableText(value);
      return text === undefined ? OPAQUE : { kind: 'primitive', value: text };
    }
    if (typeof value !== 'object' || value === null || isLeaf(value)) return snapshotter.capture(value);
    const own = seen.has(value) ? 2 : distance + Number(isInstance(value));
    const isSpent = own > 1 && (remoteLeft < 0 || own > MAX_REMOTE_DEPTH);
    if (isSpent || parents.has(value) || parents.size >= MAX_DEPTH) return OPAQUE;
    seen.add(value);
    parents.add(value);
    try {
      return contentOf(value, (inner) => capture(inner, Math.max(own, distance)));
    } catch {
      // Even looking can throw, as at a revoked proxy.
      return OPAQUE;
    } finally {
      parents.delete(value);
    }
  }

  function contentOf(value: object, within: (inner: unknown) => Snapshot): Snapshot {
    if (value instanceof Map || value instanceof Set) {
      const items = (value instanceof Map ? [...value].flat() : [...value]).map(within);
      return { kind: 'collection', type: value instanceof Map ? 'Map' : 'Set', items };
    }
    const list = listIn(value);
    if (!list) return fieldsOf(value, keysOf(value), within);
    const items = Array.from({ length: Math.min(list.length, MAX_VALUES) }, (_, index) => within(list[index]));
    const named = Array.isArray(value) ? Object.keys(value).filter((key) => !/^\d+$/.test(key)) : [];
    return {
      kind: 'array',
      type: Array.isArray(value) ? 'Array' : value.constructor.name,
      items,
      length: list.length,
      ...(named.length > 0 && { members: fieldsOf(value, named, within) }),
      isWhole: list === value && named.length === 0 && items.length === list.length && items.every(isWhole),
    };
  }

  function keysOf(value: object): string[] {
    const own = Object.keys(value).filter((key) => key !== '__proto__');
    if (!isInstance(value)) return own.filter((key) => !/^_[a-z]/.test(key) || key === '_id');
    const { hidden, getters } = snapshotter.describeClass(Object.getPrototypeOf(value) as object);
    const stated = value instanceof Error ? ERROR_KEYS.filter((key) => key in value) : [];
    return [...new Set([...stated, ...own, ...getters])].filter((key) => key[0] !== '_' && !hidden.has(key));
  }

  try {
    return capture(root, 0);
  } catch {
    return OPAQUE;
  }
}

function fieldsOf(value: object, names: string[], within: (inner: unknown) => Snapshot): Snapshot {
  const type = isInstance(value) ? value.constructor?.name : undefined;
  const fields = new Map<string, Snapshot>();
  for (const key of names) {
    try {
      const member = (value as Record<string, unknown>)[key];
      if (key === 'stack' && typeof member === 'string') fields.set(key, OPAQUE);
      else if (type === undefined || typeof member !== 'function') fields.set(key, within(member));
    } catch {
      // A getter that throws shows nothing.
    }
  }
  if (value instanceof Error) fields.set(CLASS_KEY, within({ name: type }));
  const items = [...fields.values()];
  const isPlain = !isInstance(value) && !Array.isArray(value) && Reflect.ownKeys(value).length === fields.size;
  return { kind: 'object', keys: [...fields.keys()], items, isPlain, isWhole: isPlain && items.every(isWhole), type };
}

function listIn(value: object): ArrayLike<unknown> | undefined {
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) return value as ArrayLike<unknown>;
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return ITERATED.test(value.constructor?.name) && Symbol.iterator in value
    ? [...(value as Iterable<unknown>)]
    : undefined;
}

function isLeaf(value: object): boolean {
  return [Date, RegExp, Promise, WeakMap, WeakSet].some((type) => value instanceof type);
}

function isInstance(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  const isData = Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set;
  return prototype !== null && prototype !== Object.prototype && !isData;
}
