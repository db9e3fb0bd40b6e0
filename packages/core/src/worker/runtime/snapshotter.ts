import { IncomingMessage, OutgoingMessage } from 'node:http';
import { slash } from '../../shared/paths.ts';
import type { Primitive } from '../../shared/program.ts';
import { isWhole, MAX_TEXT, type Path, type Snapshot } from '../../shared/snapshot.ts';
import { noteOverflow } from './probe.ts';

/** A mock's calls take two levels, and a query with relations can take ten. */
const MAX_DEPTH = 13;
const MAX_NODES = 160;
const MAX_ITEMS = 64;
const MAX_ENTRIES = 8;
const TEXT_END = 80;

/** These look private, but are part of what databases and their clients take and give. */
const DATABASE_KEY = /^_(id|count|sum|avg|min|max)$/;

const OPAQUE: Snapshot = { kind: 'opaque' };
const HERE: Path = [];

/** Takes snapshots of what is public in a value. */
export class Snapshotter {
  readonly #hiddenMembers: Record<string, string[]>;
  readonly #localPath: string | undefined;
  readonly #classes = new WeakMap<object, { hidden: Set<string>; getters: string[] }>();
  limits = { nodes: MAX_NODES, items: MAX_ITEMS };
  #budget = 0;
  /** How many values it has looked at in all. */
  seen = 0;

  /** Text that holds `localPath` would differ in another clone, so no test may expect it. */
  constructor(hiddenMembers: Record<string, string[]>, localPath?: string) {
    this.#localPath = localPath;
    this.#hiddenMembers = hiddenMembers;
  }

  capture(value: unknown): Snapshot {
    this.#budget = this.limits.nodes;
    try {
      return this.#capture(value, []);
    } catch {
      // Even looking can throw, as at a revoked proxy.
      return OPAQUE;
    }
  }

  /** The names on an instance of `prototype` that callers should not touch, and its public getters. */
  describeClass(prototype: object): { hidden: Set<string>; getters: string[] } {
    let known = this.#classes.get(prototype);
    if (known) return known;
    known = { hidden: new Set(), getters: [] };
    for (
      let level: object | null = prototype;
      level && level !== Object.prototype;
      level = Object.getPrototypeOf(level) as object | null
    ) {
      const name = level.constructor?.name;
      for (const member of Object.hasOwn(this.#hiddenMembers, name) ? this.#hiddenMembers[name]! : [])
        known.hidden.add(member);
      for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(level)))
        if (descriptor.get) known.getters.push(key);
    }
    this.#classes.set(prototype, known);
    return known;
  }

  #capture(value: unknown, parents: unknown[]): Snapshot {
    this.#budget--;
    this.seen++;
    if (typeof value === 'number') return numberSnapshot(value);
    if (typeof value === 'string') noteOverflow(value);
    if (typeof value === 'string' && this.#localPath && slash(value).includes(this.#localPath)) return OPAQUE;
    if (typeof value === 'string' && value.length > MAX_TEXT)
      return { kind: 'longText', head: value.slice(0, TEXT_END), tail: value.slice(-TEXT_END), length: value.length };
    if (typeof value === 'function') return { kind: 'function' };
    if (typeof value === 'symbol') return OPAQUE;
    if (typeof value !== 'object' || value === null) return { kind: 'primitive', value: value as Primitive };
    if (parents.length >= MAX_DEPTH || this.#budget < 0 || parents.includes(value)) return OPAQUE;
    if (value instanceof Date) return { kind: 'date', time: value.getTime() };
    if (value instanceof RegExp) return { kind: 'regexp', text: String(value) };
    if (value instanceof Promise || value instanceof WeakMap || value instanceof WeakSet) return OPAQUE;

    if (parents.length > 0 && (isPartOfQuery(value) || isHttpMessage(value))) return OPAQUE;

    const inside = [...parents, value];
    if (isList(value)) {
      const items = Array.from({ length: Math.min(value.length, MAX_ITEMS) }, (_, index) =>
        this.#capture(value[index], inside),
      );
      const type = Array.isArray(value) ? 'Array' : value.constructor.name;
      const named =
        type === 'Array' && items.length === value.length && Object.keys(value).length > value.length
          ? Object.entries(value).filter(([key]) => !/^\d+$/.test(key))
          : [];
      const members = named.length > 0 ? this.#object(Object.fromEntries(named), inside) : undefined;
      const isComplete = items.length === value.length && (!members || isWhole(members));
      return {
        kind: 'array',
        items,
        length: value.length,
        type,
        ...(members && { members }),
        isWhole: isComplete && items.every(type === 'Array' ? isWhole : ({ kind }) => kind === 'primitive'),
      };
    }
    // An instance of a subclass equals no plain collection.
    if ((value instanceof Map || value instanceof Set) && /^(Map|Set)$/.test(value.constructor.name)) {
      const items = value.size > MAX_ENTRIES ? [OPAQUE] : membersOf(value).map((item) => this.#capture(item, inside));
      if (items.every(isWhole)) return { kind: 'collection', type: value instanceof Map ? 'Map' : 'Set', items };
      return { kind: 'object', keys: ['size'], items: [numberSnapshot(value.size)], isPlain: false, isWhole: false };
    }
    return this.#object(value, inside);
  }

  #object(value: object, inside: unknown[]): Snapshot {
    const prototype = Object.getPrototypeOf(value) as object | null;
    const isPlain = prototype === null || prototype === Object.prototype;
    const own = Object.keys(value);
    const { hidden, getters } = isPlain ? { hidden: undefined, getters: [] } : this.describeClass(prototype);
    const names = isPlain
      ? own
      : [...new Set([...(value instanceof Error ? ['name', 'message'] : []), ...own, ...getters])];
    const keys: string[] = [];
    const items: Snapshot[] = [];
    for (const key of names) {
      if (
        keys.length >= this.limits.items ||
        key === '__proto__' ||
        (key[0] === '_' && (!isPlain || (/^_[a-z]/.test(key) && !DATABASE_KEY.test(key)))) ||
        hidden?.has(key) ||
        (!isPlain && key === 'stack')
      )
        continue;
      try {
        const member = (value as Record<string, unknown>)[key];
        const item = key === 'stack' && typeof member === 'string' ? OPAQUE : this.#capture(member, inside);
        if (!isPlain && item.kind === 'function') continue;
        items.push(item);
        keys.push(key);
      } catch {
        // A getter that throws shows nothing.
      }
    }
    const isComplete = isPlain && keys.length === own.length && Object.getOwnPropertySymbols(value).length === 0;
    return {
      kind: 'object',
      keys,
      items,
      isPlain: isComplete,
      isWhole: isComplete && items.every(isWhole),
      type: isPlain ? undefined : prototype.constructor?.name,
    };
  }
}

/** A query builder's table, column or condition, whose fields are its package's private matter. */
function isPartOfQuery(value: object): boolean {
  return ['getSQL', 'toOperationNode'].some((key) => key in value && !Object.hasOwn(value, key));
}

function isList(value: unknown): value is ArrayLike<unknown> & object {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function membersOf(collection: Map<unknown, unknown> | Set<unknown>): unknown[] {
  return collection instanceof Map ? [...collection].flat() : [...collection];
}

function numberSnapshot(value: number): Snapshot {
  if (Object.is(value, -0) || (value !== 0 && Math.abs(value) < 1e-12)) return { kind: 'close', value: 0, digits: 10 };
  if (Number.isSafeInteger(value) || !Number.isFinite(value) || Number(value.toPrecision(7)) === value)
    return { kind: 'primitive', value };
  const magnitude = Math.floor(Math.log10(Math.abs(value)));
  const digits = magnitude > 9 ? 6 - magnitude : Math.max(2, magnitude < 0 ? 4 - magnitude : 5 - magnitude);
  return { kind: 'close', value: Number(value.toPrecision(Math.max(1, magnitude + digits + 2))), digits };
}

/** The snapshot with the part at `path` blanked out, or nothing if that leaves nothing to assert. */
export function masked(snapshot: Snapshot, [key, ...rest]: Path): Snapshot | undefined {
  if (snapshot.kind !== 'object' && (snapshot.kind !== 'array' || snapshot.type !== 'Array')) return undefined;
  const index = snapshot.kind === 'object' ? snapshot.keys.indexOf(key as string) : typeof key === 'number' ? key : -1;
  if (index === -1) return undefined;
  const items = snapshot.items.with(index, masked(snapshot.items[index]!, rest) ?? OPAQUE);
  if (snapshot.kind === 'array') return { ...snapshot, items, isWhole: false };
  return items.every((item) => item === OPAQUE) ? undefined : { ...snapshot, items, isWhole: false, isPlain: false };
}

/** Where an assertion made from `snapshot` would fail on `value`, if anywhere. */
export function differenceFrom(snapshot: Snapshot, value: unknown): Path | undefined {
  try {
    return compare(snapshot, value);
  } catch {
    return HERE;
  }
}

function compare(snapshot: Snapshot, value: unknown): Path | undefined {
  switch (snapshot.kind) {
    case 'primitive':
      // A test that tells only 0 from -0 is not worth having.
      return snapshot.value === value || Object.is(snapshot.value, value) ? undefined : HERE;
    case 'close':
      return typeof value === 'number' && Math.abs(value - snapshot.value) < 10 ** -snapshot.digits * 0.6
        ? undefined
        : HERE;
    case 'longText':
      return typeof value === 'string' && value.length === snapshot.length && value.startsWith(snapshot.head)
        ? undefined
        : HERE;
    case 'date':
      return value instanceof Date && Object.is(value.getTime(), snapshot.time) ? undefined : HERE;
    case 'regexp':
      return String(value) === snapshot.text ? undefined : HERE;
    case 'function':
      return typeof value === 'function' ? undefined : HERE;
    case 'opaque':
      return undefined;
    case 'collection':
      return (value instanceof Map || value instanceof Set) && sameMembers(snapshot, membersOf(value))
        ? undefined
        : HERE;
    case 'array':
      if (!isList(value)) return HERE;
      if (value.length !== snapshot.length) return ['length'];
      return (
        firstDifference(snapshot.items, (index) => index, value) ??
        (snapshot.members?.kind === 'object' ? compare({ ...snapshot.members, isPlain: false }, value) : undefined)
      );
    case 'object': {
      if (typeof value !== 'object' || value === null)
        return snapshot.keys.length > 0 || snapshot.isWhole ? HERE : undefined;
      const record = value as Record<string, unknown>;
      const extra = (): string | undefined =>
        Object.keys(value).find((key) => record[key] !== undefined && !snapshot.keys.includes(key));
      const difference = firstDifference(snapshot.items, (index) => snapshot.keys[index]!, value);
      const added = !difference && snapshot.isPlain ? extra() : undefined;
      return added === undefined ? difference : [added];
    }
  }
}

function firstDifference(
  items: Snapshot[],
  keyAt: (index: number) => string | number,
  owner: object,
): Path | undefined {
  for (let index = 0; index < items.length; index++) {
    const key = keyAt(index);
    try {
      const path = differenceFrom(items[index]!, (owner as Record<string, unknown>)[key]);
      if (path) return [key, ...path];
    } catch {
      return [key];
    }
  }
  return undefined;
}

/** `toEqual` ignores the order of a Map or a Set. */
function sameMembers({ type, items }: Snapshot & { kind: 'collection' }, members: unknown[]): boolean {
  const width = type === 'Map' ? 2 : 1;
  const matches = (from: number, at: number): boolean =>
    items.slice(from, from + width).every((item, offset) => !differenceFrom(item, members[at + offset]));
  const starts = items.flatMap((_, index) => (index % width === 0 ? [index] : []));
  return members.length === items.length && starts.every((from) => starts.some((at) => matches(from, at)));
}

/** A server's request or response, whose fields are its connection's. */
function isHttpMessage(value: object): boolean {
  return value instanceof IncomingMessage || value instanceof OutgoingMessage;
}
