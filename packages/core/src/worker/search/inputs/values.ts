import { isBuiltinType, type BuiltinType } from '../../../shared/builtin-types.ts';
import {
  ANY,
  NEVER,
  NUMBER,
  STRING,
  THIS,
  type FileFacts,
  type ObjectShape,
  type Producer,
  type Shape,
  type Signature,
} from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import {
  call,
  construct,
  copyOf,
  free,
  globalName,
  literal,
  object,
  withFields,
  type Expr,
  type Program,
} from '../../../shared/program.ts';
import { Random } from '../../../shared/random.ts';
import { BUILTINS } from '../samples/builtins.ts';
import { withRole, type BuiltinKit } from '../samples/kit.ts';
import { SPECIAL_VALUES, UNUSUAL_VALUES } from '../samples/objects.ts';
import { BIGINTS, COMMON_BUILTINS, KEYS } from '../samples/scalars.ts';
import { LIMITS, VALUES } from '../tuning.ts';
import { Callbacks } from './callbacks.ts';
import { boundsOf, violationsOf } from './constrained.ts';
import { attempt, UNBUILDABLE, type ValueContext } from './context.ts';
import { Kinds } from './kinds.ts';
import { Roles } from './roles.ts';
import type { Scalars } from './scalars.ts';
import { isEmptyShape, ShapeReader } from './shape-reader.ts';
import { Typical } from './typical.ts';

/** Builds random, well-typed expressions for shapes. */
export class Values {
  readonly scalars: Scalars;
  readonly kinds = new Kinds();
  readonly shapes: ShapeReader;
  readonly #facts: FileFacts;
  readonly #random: Random;
  readonly #pool = new Map<string | ShapeId, Expr[]>();
  /** Classes found at run time, whose instances an untyped parameter may well want. */
  readonly #classes: Producer[];
  /** Values of the kinds that the code tells apart by name, as a serialiser or a deep copy does. */
  readonly #named: ((name: string, context: ValueContext) => Expr)[];
  readonly #callbacks: Callbacks;
  #nesting = 0;
  #nodes = 0;

  constructor(facts: FileFacts, random: Random, scalars: Scalars) {
    this.#facts = facts;
    this.#random = random;
    this.scalars = scalars;
    this.shapes = new ShapeReader(facts.shapes);
    this.#callbacks = new Callbacks(this, random, facts);
    const { strings, checkedTypes = [] } = facts.vocabulary;
    const names = new Set([...checkedTypes, ...strings.map((text) => text.replace(/^\[object (\w+)\]$/, '$1'))]);
    this.#named = [...names].flatMap((type) => {
      if (Object.hasOwn(SPECIAL_VALUES, type)) return () => random.pick(SPECIAL_VALUES[type]!);
      const isMade =
        isBuiltinType(type) && type in globalThis && !/^(Object|Function|JSON|Number|String|Boolean)$/.test(type);
      return isMade ? (name: string, context: ValueContext) => this.#builtin(type, [ANY, ANY], name, context) : [];
    });
    this.#classes = facts.untyped
      ? facts.subjects
          .filter(({ use }) => use === 'new')
          .map(({ target, signatures }) => ({ callee: target!, signature: signatures[0], isNew: true }))
      : [];
  }

  shapeOf(id: ShapeId): Shape {
    return this.shapes.of(id);
  }

  optionsOf(id: ShapeId): Shape[] {
    return this.shapes.optionsOf(id);
  }

  isUntyped(slot: Field): boolean {
    return this.shapes.isUntyped(slot);
  }

  fits(have: ShapeId, want: ShapeId): boolean {
    return this.shapes.fits(have, want);
  }

  /** A builder of one program's typical values. Variant 0 is the most typical, and draws no random number. */
  typical(flavour: Program['flavour'], variant = 0, roles = new Roles()): Typical {
    const random = variant > 0 ? new Random(variant) : undefined;
    return new Typical({ facts: this.#facts, shapes: this.shapes, scalars: this.scalars, roles, flavour, random });
  }

  /** The most typical variant half of the time. */
  anyVariant(): number {
    return this.#random.chance(0.5) ? 0 : this.#random.between(1, 1e6);
  }

  /** Keeps a value that proved useful, for other calls that take the same type. */
  remember(expr: Expr, shape: ShapeId): void {
    const key = this.#poolKey(shape);
    const kept = this.#pool.get(key) ?? this.#pool.set(key, []).get(key)!;
    kept[kept.length < VALUES.poolSize ? kept.length : this.#random.between(0, VALUES.poolSize - 1)] = expr;
  }

  for(slot: Field, context: ValueContext): Expr {
    if (context.isPlain) return this.#plain(context, (typical) => typical.for(slot, { depth: context.depth }));
    if (this.#nesting === 0) this.#nodes = 0;
    if (++this.#nodes > LIMITS.nodesPerValue) throw UNBUILDABLE;
    this.#nesting++;
    try {
      let value = this.#fill(slot, context);
      for (
        let tries = 0;
        tries < 3 && this.isUntyped(slot) && !this.#random.chance(this.kinds.oddsOf(slot, value));
        tries++
      )
        value = this.#fill(slot, context);
      return value;
    } finally {
      this.#nesting--;
    }
  }

  #plain({ flavour, roles }: ValueContext, make: (typical: Typical) => Expr): Expr {
    const typical = this.typical(flavour, this.anyVariant(), roles?.());
    return typical.finish(make(typical));
  }

  #fill(slot: Field, context: ValueContext): Expr {
    const random = this.#random;
    if (context.depth <= 1 && this.#facts.vocabulary.hasTypeGuards && random.chance(VALUES.wrongType)) {
      return { kind: 'escape', items: [this.anything(slot.name, { ...context, depth: LIMITS.leanDepth })], slot };
    }
    if (slot.constraints && random.chance(VALUES.byRules)) return this.#byRules(slot, context);
    const alike = context.earlier?.filter((expr) => this.#isAlike(expr, slot)) ?? [];
    if (alike.length > 0 && random.chance(VALUES.earlierInput)) return { ...copyOf(random.pick(alike)), slot };
    const kept = slot.shape <= THIS ? undefined : this.#pool.get(this.#poolKey(slot.shape));
    const expr =
      kept && random.chance(VALUES.pooled) ? copyOf(random.pick(kept)) : this.#build(slot.shape, slot.name, context);
    return { ...expr, slot };
  }

  invoke(callee: Expr, signature: Signature, isNew: boolean, context: ValueContext): Expr {
    if (context.isPlain) return this.#plain(context, (typical) => typical.invoke(callee, signature, isNew));
    const { parameters, returns, typeArgument } = signature;
    const random = this.#random;
    const inner = { ...context, depth: context.depth + 1 };
    const args: Expr[] = [];
    for (const slot of parameters) {
      const odds =
        context.depth >= LIMITS.leanDepth
          ? VALUES.deepOptionalArgument
          : slot.isRest
            ? VALUES.restArgument
            : VALUES.optionalArgument;
      if (slot.isOptional && !random.chance(odds)) break;
      // Functions that compare or combine two values are at their most interesting when those are nearly the same.
      const previous = args.at(-1);
      if (
        previous?.slot?.shape === slot.shape &&
        random.chance(previous.items.length > 0 ? VALUES.repeatStructure : VALUES.repeatScalar)
      ) {
        args.push({ ...copyOf(previous), slot });
        continue;
      }
      const count = slot.isRest ? random.between(1, 3) : 1;
      const make = (): Expr[] => Array.from({ length: count }, () => this.for(slot, { ...inner, siblings: args }));
      const made = slot.isOptional ? this.attempt(make) : make();
      if (!made) break;
      args.push(...made);
    }
    return { kind: isNew ? 'new' : 'call', items: [callee, ...args], parameters, returns, typeArgument };
  }

  produce({ callee, signature, isNew, assigned }: Producer, context: ValueContext): Expr {
    const made = signature ? this.invoke(callee, signature, isNew ?? false, context) : callee;
    return assigned === undefined ? made : withFields(made, this.for({ name: 'fields', shape: assigned }, context));
  }

  attempt<T>(make: () => T): T | undefined {
    return attempt(make);
  }

  /** For a typed record any key will do. Untyped code more likely wants one that it names. */
  key(odds = 0.4): string {
    const { keys } = this.#facts.vocabulary;
    return this.#random.pick(keys.length > 0 && this.#random.chance(odds) ? keys : KEYS);
  }

  anything(name: string, context: ValueContext): Expr {
    const random = this.#random;
    const inner = { ...context, depth: context.depth + 1 };
    const any = (key: string): Expr => this.for({ name: key, shape: ANY }, inner);
    if (this.#classes.length > 0 && context.depth <= 1 && random.chance(0.25))
      return this.produce(random.pick(this.#classes), inner);
    if (this.#named.length > 0 && context.depth <= LIMITS.leanDepth && random.chance(VALUES.namedBuiltin))
      return random.pick(this.#named)(name, context);
    // Untyped values of one call tend to be of one kind.
    if (context.flavour === 'number' && random.chance(0.5)) return this.scalars.number(name);
    const roll = random.between(0, context.depth > LIMITS.leanDepth ? 13 : 26);
    if (roll <= 4) return this.scalars.number(name);
    if (roll <= 9) return this.scalars.string(name);
    if (roll <= 13) return literal([true, false, null, undefined][roll - 10]);
    if (roll <= 18) {
      const keys = new Set(Array.from({ length: random.between(0, 3) }, () => this.key()));
      return object([...keys].map((key) => [key, any(key)]));
    }
    if (roll <= 21) return this.#list({ name, shape: random.pick([NUMBER, STRING, ANY]) }, context);
    if (roll === 26) return random.pick(UNUSUAL_VALUES);
    if (roll <= 23) return { kind: 'function', parameters: [], items: random.chance(0.5) ? [any('result')] : [] };
    return this.#builtin(random.pick(COMMON_BUILTINS), [], name, context);
  }

  /** A valid value, or now and then one on either side of a rule's bound. */
  #byRules(slot: Field, context: ValueContext): Expr {
    const valid = this.for(slot, { ...context, isPlain: true });
    if (valid.kind !== 'literal' || !valid.isFree || !this.#random.chance(VALUES.atBound)) return valid;
    const edges = [...boundsOf(slot, valid.value), ...violationsOf(slot, valid.value)];
    return edges.length > 0 ? { ...free(this.#random.pick(edges).value, true), slot } : valid;
  }

  #isAlike({ slot: other, kind, items }: Expr, slot: Field): boolean {
    if (!other || kind === 'function' || kind === 'new' || kind === 'escape') return false;
    if (other.name === slot.name)
      return (
        this.fits(other.shape, slot.shape) ||
        (kind === 'array' &&
          items.length > 0 &&
          items.every((item) => item.kind === 'literal') &&
          this.optionsOf(slot.shape).some((option) => option.kind === 'array'))
      );
    return other.shape === slot.shape && slot.shape > THIS;
  }

  #poolKey(id: ShapeId): string | ShapeId {
    const shape = this.shapeOf(id);
    return shape.kind === 'builtin' && shape.arguments.length === 0 ? shape.name : id;
  }

  #fromScope(id: ShapeId, context: ValueContext): Expr | undefined {
    const random = this.#random;
    const isLoose = this.shapeOf(id).kind === 'any' || this.shapeOf(id).kind === 'generic';
    const fitting = context.scope.filter(
      ({ expr, shape }) =>
        this.fits(shape, id) || (isLoose && (expr.kind === 'parameter' || random.chance(id === ANY ? 0.1 : 0.03))),
    );
    return fitting.length > 0 && random.chance(id <= THIS && !isLoose ? 0.25 : 0.55)
      ? { ...random.pick(fitting).expr }
      : undefined;
  }

  #build(id: ShapeId, name: string, context: ValueContext): Expr {
    if (context.depth > LIMITS.depth) throw UNBUILDABLE;
    const known = context.scope.length > 0 ? this.#fromScope(id, context) : undefined;
    if (known) return known;
    const random = this.#random;
    const shape = this.shapeOf(id);
    const inner = { ...context, depth: context.depth + 1 };
    switch (shape.kind) {
      case 'number':
        return this.scalars.number(name);
      case 'string':
        return this.scalars.string(name);
      case 'boolean':
        return literal(random.chance(0.5));
      case 'bigint':
        return free(BigInt(random.pick(BIGINTS)));
      case 'symbol':
        return call(globalName('Symbol'), literal(name));
      case 'constant':
        return shape.value;
      case 'any':
        return this.anything(name, context);
      case 'generic':
        if (context.flavour === 'any') return this.anything(name, context);
        if (context.flavour === 'nested') return this.#nested(name, context, 2);
        return context.flavour === 'object'
          ? object([['id', this.for({ name: 'id', shape: NUMBER }, inner)]])
          : this.#build(context.flavour === 'number' ? NUMBER : STRING, name, context);
      case 'union':
        return this.#option(shape, { name, shape: id }, context);
      case 'array':
        return this.#list({ name, shape: shape.item }, context);
      case 'tuple': {
        const required = shape.items.findLastIndex(({ isOptional }) => !isOptional) + 1;
        const length = random.between(required, shape.items.length);
        return { kind: 'array', items: shape.items.slice(0, length).map((item) => this.for({ ...item, name }, inner)) };
      }
      case 'builtin':
        return this.#builtin(shape.name, shape.arguments, name, context);
      case 'partial':
        return { kind: 'partial', items: [this.for({ name, shape: shape.of }, { ...context, scope: [], depth: 1 })] };
      case 'snippet':
        return { ...shape, items: shape.items.map((item) => this.for(item, context)) };
      case 'object':
        return this.#object(shape, id, name, context);
      default:
        throw UNBUILDABLE;
    }
  }

  /** Containers within containers, for code that copies, compares or tracks whatever it is given. */
  #nested(name: string, context: ValueContext, levels: number): Expr {
    const random = this.#random;
    if (levels === 0) return this.for({ name, shape: NUMBER }, { ...context, scope: [], depth: 2 });
    const { calls = [] } = this.#facts.vocabulary;
    const inner = (label: string): Expr => this.#nested(label, context, random.between(0, levels - 1));
    const list = (...items: Expr[]): Expr => ({ kind: 'array', items });
    const types = [
      'Object',
      'Object',
      'Array',
      ...['Map', 'Set'].filter((type) => calls.includes(type) || random.chance(0.2)),
    ];
    const type = random.pick(types);
    const keys = random.shuffle(KEYS).slice(0, random.between(1, 3));
    // The slot marks an entry as one that shrinking may drop, and no value can be built for it.
    if (type === 'Object')
      return object(keys.map((key) => [key, { slot: { name: key, shape: NEVER }, ...inner(key) }]));
    const first = inner(name);
    const items = [first, ...keys.slice(1).map(() => this.#callbacks.edits.other(first))];
    if (type === 'Array') return list(...items);
    const pairs = items.map((item, index): Expr => ({
      kind: 'array',
      isTuple: true,
      items: [literal(keys[index]), item],
    }));
    return construct(type, list(...(type === 'Map' ? pairs : items)));
  }

  #option({ options, isGuess, isOrdered }: Shape & { kind: 'union' }, slot: Field, context: ValueContext): Expr {
    for (let tries = 0; tries < 4; tries++) {
      const id = this.#random.weighted(options, (option) =>
        isOrdered && option === options[0]
          ? options.length + 1
          : !isEmptyShape(this.shapeOf(option))
            ? 1
            : context.depth > LIMITS.leanDepth + 1
              ? 3
              : 0.25,
      );
      const made = this.attempt(() => this.#build(id, slot.name, context));
      const isImitation =
        (isGuess && isOrdered && id !== options[0] && this.#isAtHand(options[0]!)) ||
        this.shapes.isTextForList(id, slot);
      if (made) return (isGuess && id === ANY) || isImitation ? { ...made, isAtypical: true } : made;
    }
    throw UNBUILDABLE;
  }

  #isAtHand(id: ShapeId): boolean {
    const shape = this.shapeOf(id);
    return shape.kind === 'builtin' && shape.name in globalThis;
  }

  #length(context: ValueContext, isCheap: boolean): number {
    const random = this.#random;
    if (context.depth > LIMITS.leanDepth + 1) return random.between(0, isCheap ? 2 : 1);
    if (!isCheap) return random.pick(VALUES.objectListLengths);
    const { lengths = {} } = context;
    if (lengths.last === undefined || random.chance(VALUES.newListLength))
      lengths.last = random.pick(VALUES.scalarListLengths);
    return lengths.last;
  }

  #list(item: Field, context: ValueContext): Expr {
    const inner = { ...context, depth: context.depth + 1 };
    const shape = this.shapeOf(item.shape);
    const isCheap = item.shape <= THIS || (shape.kind === 'array' && shape.item === NUMBER);
    const length = this.#length(context, isCheap);
    // Rows of a matrix agree with each other, not with the number of rows.
    if (shape.kind === 'array') inner.lengths = { last: this.#random.between(1, 3) };
    const items = this.attempt(() => Array.from({ length }, () => this.for(item, inner))) ?? [];
    const valueOf = (expr: Expr): number => (expr.kind === 'literal' ? Number(expr.value) : 0);
    if (item.shape === NUMBER && (/sorted/i.test(item.name) || this.#random.chance(VALUES.sortedList)))
      items.sort((a, b) => valueOf(a) - valueOf(b));
    return { kind: 'array', items, item };
  }

  #builtin(type: string, typeArguments: ShapeId[], name: string, context: ValueContext): Expr {
    if (type === 'Error' && this.#facts.errors.length > 0) return this.#callbacks.error(context);
    const random = this.#random;
    const inner = { ...context, depth: context.depth + 1 };
    const item = (index: number, label = name): Field => ({ name: label, shape: typeArguments[index] ?? NUMBER });
    const kit: BuiltinKit = {
      name,
      choose: (items) => random.pick(items),
      sample: (candidates, label) => withRole(free(random.pick(candidates)), label),
      vocabulary: this.#facts.vocabulary,
      hasArguments: typeArguments.length > 0,
      text: (label) => this.for({ name: label, shape: STRING }, { ...inner, depth: Math.max(2, inner.depth) }),
      list: (label) => this.#list(item(0, label), context),
      argument: (index, label) => this.for(item(index, label), inner),
      listOf: (make) => ({
        kind: 'array',
        items: Array.from({ length: this.#length(context, !/Map/.test(type)) }, make),
      }),
    };
    const made = BUILTINS[type as BuiltinType](kit);
    if (!made) throw UNBUILDABLE;
    return made;
  }

  #object(shape: ObjectShape, id: ShapeId, name: string, context: ValueContext): Expr {
    const random = this.#random;
    const inner = { ...context, depth: context.depth + 1 };
    if (shape.isAnyObject && this.#named.length > 0 && random.chance(VALUES.namedBuiltin)) {
      const made = random.pick(this.#named)(name, context);
      if (made.kind === 'new') return made;
    }
    const hasBehaviour = this.shapes.hasBehaviour(shape);
    if (
      shape.producers.length > 0 &&
      (shape.isNominal ||
        shape.isClass ||
        random.chance(hasBehaviour ? VALUES.producerWithMethods : VALUES.producerForData))
    ) {
      const producer = shape.isClass && random.chance(0.5) ? shape.producers[0]! : random.pick(shape.producers);
      return this.produce(producer, inner);
    }
    if (shape.isNominal) throw UNBUILDABLE;
    if (shape.calls.length > 0 && shape.fields.some(({ isOptional }) => !isOptional)) {
      if (shape.producers.length === 0) throw UNBUILDABLE;
      return this.produce(random.pick(shape.producers), inner);
    }
    if (shape.calls.length > 0) return this.#callbacks.for(name, random.pick(shape.calls), inner);

    const optional = shape.fields.filter(({ isOptional }) => isOptional).length;
    const odds = Math.min(0.5, 2.5 / optional) * (context.depth > LIMITS.leanDepth ? 0.3 : 1);
    const { keys } = this.#facts.vocabulary;
    // With every listener in place, whatever the code reports is seen. Shrinking drops those that are never called.
    const listens = odds > 0 && context.depth <= LIMITS.leanDepth && random.chance(VALUES.allListeners);
    const entries = shape.fields.flatMap((field): [string, Expr][] => {
      if (!field.isOptional) return [[field.name, this.for(field, inner)]];
      const listener = listens ? this.#callbacks.listenerFor(field) : undefined;
      if (listener) return [[field.name, listener]];
      const value = random.chance(odds * (keys.includes(field.name) ? 1.4 : 0.4))
        ? this.attempt(() => this.for(field, inner))
        : undefined;
      return value ? [[field.name, value]] : [];
    });
    const extraKeys =
      shape.index === undefined || context.depth > LIMITS.leanDepth + 1
        ? []
        : Array.from({ length: random.pick(shape.fields.length > 0 ? [0, 0, 1] : [0, 1, 1, 2, 2]) }, () =>
            this.key(shape.index === ANY ? 0.4 : 0.05),
          );
    for (const key of new Set(extraKeys)) {
      const value = entries.some(([known]) => known === key)
        ? undefined
        : this.attempt(() => this.for({ name: key, shape: shape.index!, isOptional: true }, inner));
      if (value) entries.push([key, value]);
    }
    // A literal with fake methods is atypical where the project can make a real instance.
    return { ...object(entries, id), ...(hasBehaviour && shape.producers.length > 0 && { isAtypical: true }) };
  }
}
