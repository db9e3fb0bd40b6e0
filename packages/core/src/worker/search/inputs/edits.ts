import { call, free, get, globalName, literal, object, type Expr } from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import { snippet } from '../samples/web.ts';

const MAX_HOPS = 3;
/** The methods that change each kind of collection, and whether they take an element. */
const CHANGES: Record<string, Record<string, boolean>> = {
  Array: { push: true, unshift: true, pop: false, shift: false, reverse: false, sort: false },
  Set: { add: true, delete: true, clear: false },
};

/** What a callback may do to data that it is handed, such as a visitor or a recipe does. */
export class Edits {
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  /** A statement that changes some part of `target`, whose value is like `model`. */
  of(target: Expr, model: Expr): Expr | undefined {
    const change = this.#within(target, model, 0);
    return change && snippet('void ($0)', change);
  }

  #within(target: Expr, model: Expr, hops: number): Expr | undefined {
    const random = this.#random;
    const parts = partsOf(target, model).filter(([, part]) => typeOf(part) !== undefined);
    if (parts.length > 0 && hops < MAX_HOPS && random.chance(0.6)) return this.#within(...random.pick(parts), hops + 1);
    const type = typeOf(model);
    const elements = elementsOf(model);
    const some = random.pick(elements) as Expr | undefined;
    if (type === 'Map') {
      const [key = literal('a'), value = free(1)] = some?.items ?? [];
      const [method, ...args] = random.pick<[string, ...Expr[]]>([
        ['set', fixed(key), this.other(value)],
        ['set', this.other(key), this.other(value)],
        ['delete', fixed(key)],
        ['clear'],
      ]);
      return call(get(target, method), ...args);
    }
    if (type === 'Object' || (type === 'Array' && random.chance(0.3))) {
      if (!some) return type && call(get(globalName('Object'), 'assign'), target, object([['extra', free(1)]]));
      const key = model.kind === 'object' ? model.keys[elements.indexOf(some)]! : String(elements.indexOf(some));
      const assign = (name: string, value: Expr): Expr => ({ kind: 'set', key: name, items: [target, value] });
      return random.pick([
        assign(key, this.other(some)),
        assign(key, this.other(some)),
        assign(key, fixed(some)),
        call(get(globalName('Reflect'), 'deleteProperty'), target, literal(key)),
        type === 'Array'
          ? assign('length', free(0))
          : call(get(globalName('Object'), 'assign'), target, object([['extra', this.other(some)]])),
      ]);
    }
    if (!type) return undefined;
    const [method, takesElement] = random.pick(Object.entries(CHANGES[type]!));
    const element = some && method === 'delete' ? fixed(some) : this.other(some ?? free(1));
    return call(get(target, method), ...(takesElement ? [element] : []));
  }

  /** A value of the same type. */
  other(model: Expr): Expr {
    if (model.kind !== 'literal')
      return { ...model, slot: undefined, items: model.items.map((each) => this.other(each)) };
    const { value } = model;
    if (typeof value === 'number') return free(value + this.#random.between(1, 3));
    if (typeof value === 'string' && model.isFree) return free(`new ${value}`);
    return literal(typeof value === 'boolean' ? !value : value);
  }
}

const fixed = (model: Expr): Expr => ({ ...model, slot: undefined, items: model.items.map(fixed) });

/** The kind of container that an expression makes, if it is one that an edit can change. */
export function typeOf({ kind, items: [callee] }: Expr): string | undefined {
  if (kind === 'object' || kind === 'array') return kind === 'object' ? 'Object' : 'Array';
  return kind === 'new' && callee?.kind === 'global' && /^(Map|Set)$/.test(callee.name) ? callee.name : undefined;
}

const elementsOf = (model: Expr): Expr[] => (model.kind === 'new' ? (model.items[1]?.items ?? []) : model.items);

/** The way to each part of a container, with its value. */
function partsOf(target: Expr, model: Expr): [Expr, Expr][] {
  if (model.kind === 'object') return model.items.map((item, index) => [get(target, model.keys[index]!), item]);
  if (model.kind === 'array') return model.items.map((item, index) => [get(target, String(index)), item]);
  const entries = typeOf(model) === 'Map' ? elementsOf(model).filter(({ items }) => items.length === 2) : [];
  return entries.map(({ items: [key, value] }) => [call(get(target, 'get'), fixed(key!)), value!]);
}
