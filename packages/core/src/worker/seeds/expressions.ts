import { types } from 'node:util';
import { call, construct, free, get, globalName, HOLE, literal, object, type Expr } from '../../shared/program.ts';

const MAX_DEPTH = 6;
/** A larger value would not fit a test. */
const MAX_NODES = 80;
const MAX_ITEMS = 12;

interface MockState {
  results: { type: string; value: unknown }[];
  contexts?: unknown[];
  settledResults?: { type: string; value: unknown }[];
}

/** Writes down live values as expressions. What cannot be written becomes a hole. */
export class ExpressionWriter {
  /** The values that earlier steps gave. */
  readonly known = new Map<unknown, Expr>();
  /** Mocks that have not been called yet, with the nodes that await their replies. */
  readonly #mocks = new Map<unknown, Expr>();
  #nodes = 0;

  write(value: unknown): Expr {
    this.#nodes = 0;
    try {
      return this.#write(value, []);
    } catch {
      // A getter threw.
      return HOLE;
    }
  }

  /** Gives each mock that has been called by now its first reply. */
  noteReplies(): void {
    // A reply may hold the mock that gave it, which then joins the map again.
    const answered = new Set<unknown>();
    for (const [mock, node] of this.#mocks) {
      if (answered.has(mock)) continue;
      answered.add(mock);
      const { results, settledResults, contexts } = stateOf(mock)!;
      const isAsync = types.isPromise(results[0]?.value);
      const { type, value } = (isAsync ? settledResults : results)?.[0] ?? { type: 'incomplete' };
      if (type === 'incomplete') continue;
      this.#mocks.delete(mock);
      const throws = type === 'throw' || type === 'rejected';
      const returnsThis = !isAsync && value !== undefined && value === contexts?.[0];
      const items = value === undefined || returnsThis ? [] : [this.write(value)];
      Object.assign(node, { isAsync, throws, isUnused: false, items, ...(returnsThis && { returnsThis }) });
    }
  }

  #write(value: unknown, parents: unknown[]): Expr {
    if (++this.#nodes > MAX_NODES) return HOLE;
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint') return free(value);
    if (typeof value === 'boolean' || value === undefined || value === null) return literal(value);
    const known = this.known.get(value);
    if (known) return known;
    if (typeof value === 'function' && stateOf(value)) {
      if (!this.#mocks.has(value))
        this.#mocks.set(value, { kind: 'function', parameters: [], isUnused: true, items: [] });
      return this.#mocks.get(value)!;
    }
    if (typeof value !== 'object' || types.isProxy(value) || parents.length > MAX_DEPTH || parents.includes(value))
      return HOLE;
    const inner = (item: unknown): Expr => this.#write(item, [...parents, value]);
    const list = (items: Iterable<unknown>): Expr => ({
      kind: 'array',
      items: [...items].slice(0, MAX_ITEMS).map(inner),
    });
    if (Array.isArray(value)) return list(value);
    if (types.isDate(value))
      return Number.isNaN(value.getTime()) ? HOLE : construct('Date', literal(value.toISOString()));
    if (types.isRegExp(value)) return { kind: 'regexp', source: value.source, flags: value.flags, items: [] };
    if (types.isSet(value)) return construct('Set', list(value));
    if (types.isMap(value)) {
      const entries = list(value);
      return construct('Map', { ...entries, items: entries.items.map((pair) => ({ ...pair, isTuple: true })) });
    }
    if (value instanceof URL || value instanceof URLSearchParams)
      return construct(value.constructor.name, free(String(value)));
    if (value instanceof Headers) return construct('Headers', inner(Object.fromEntries(value)));
    if (types.isNativeError(value)) return construct('Error', free(value.message));
    if (types.isTypedArray(value)) {
      const text = types.isUint8Array(value) ? Buffer.from(value).toString() : '';
      const isText = /^[\s -~]{4,}$/.test(text);
      if (Buffer.isBuffer(value)) return call(get(globalName('Buffer'), 'from'), isText ? free(text) : list(value));
      return isText
        ? call(get(construct('TextEncoder'), 'encode'), free(text))
        : construct(value.constructor.name, list(value));
    }
    const entries = Object.entries(value);
    const isPlain = [null, Object.prototype].includes(Object.getPrototypeOf(value) as object);
    return isPlain || entries.length > 0 ? object(entries.map(([key, item]) => [key, inner(item)])) : HOLE;
  }
}

export function stateOf(value: unknown): MockState | undefined {
  const { mock } = (typeof value === 'function' ? value : {}) as { mock?: MockState };
  return Array.isArray(mock?.results) ? mock : undefined;
}
