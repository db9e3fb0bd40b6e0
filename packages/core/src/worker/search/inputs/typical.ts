import type { BuiltinType } from '../../../shared/builtin-types.ts';
import {
  ANY,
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
  isExceptionalName,
  isVagueName,
  kindMeaningOf,
  numberMeaningOf,
  singularOf,
  stringMeaningOf,
  wordsOf,
} from '../../../shared/name-meanings.ts';
import {
  call,
  free,
  get,
  globalName,
  literal,
  object,
  parameter,
  withFields,
  type Expr,
  type Primitive,
  type Program,
} from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import { BUILTINS } from '../samples/builtins.ts';
import { withRole } from '../samples/kit.ts';
import { numbersFor, stringsFor } from '../samples/by-name.ts';
import { LIMITS } from '../tuning.ts';
import { parametersOf, replyNameOf } from './callbacks.ts';
import { numbersIn, satisfies, stringsIn, validLength } from './constrained.ts';
import { attempt, UNBUILDABLE } from './context.ts';
import { nounOf, type Role, type Roles } from './roles.ts';
import type { Scalars } from './scalars.ts';
import { isEmptyShape, type ShapeReader } from './shape-reader.ts';

/** Of an object whose fields are all optional, this many are filled. */
const OPTIONAL_FIELDS = 3;
/** A list of wider objects has one element, so that its test fits a screen. */
const MAX_FIELDS_IN_PAIR = 8;
/** Deeper than random values go, since a page of rows with their relations must be whole. */
const MAX_DEPTH = 11;
/** The methods of a fluent type give objects with as many methods again, without end. */
const MAX_REPLIES = 150;
/** The odds that a variant departs from the most typical choice, each time that there is one. */
const DEPARTURE = 0.35;

/** Where a value goes. */
interface Site extends Omit<Role, 'name'> {
  depth: number;
  /** The name of the function that takes it. */
  callee?: string;
  className?: string;
  /** The objects around it, so that a recursive type ends. */
  within: ShapeId[];
  isInList?: boolean;
  isInRelation?: boolean;
  /** The keys of an earlier argument, one of which this argument names. */
  keys?: string[];
}

export interface TypicalParts {
  facts: FileFacts;
  shapes: ShapeReader;
  roles: Roles;
  scalars: Scalars;
  flavour: Program['flavour'];
  /** Without it, every choice is the most typical one. */
  random?: Random;
}

/** Builds the values that a person would write for a main path. One instance serves one program. */
export class Typical {
  readonly #parts: TypicalParts;
  /** Replies are built last, so that they can repeat the arguments. */
  readonly #replies: (() => void)[] = [];
  #nodes = 0;

  constructor(parts: TypicalParts) {
    this.#parts = parts;
  }

  for(slot: Field, site: Partial<Site> = {}): Expr {
    this.#nodes = 0;
    return this.#for(slot, { ...ROOT, ...site });
  }

  produce(producer: Producer): Expr {
    this.#nodes = 0;
    return this.#produce(producer, ROOT);
  }

  invoke(callee: Expr, signature: Signature, isNew: boolean, className?: string): Expr {
    this.#nodes = 0;
    return this.#invoke(callee, signature, isNew, { ...ROOT, className });
  }

  /** Fills in the replies of the functions built so far, and hands back what holds them. */
  finish<T>(built: T): T {
    for (const reply of this.#replies) reply();
    this.#replies.length = 0;
    return built;
  }

  /** The items in order of preference. */
  ranked<T>(items: readonly T[]): readonly T[] {
    return this.#departs() ? this.#parts.random!.shuffle(items) : items;
  }

  #departs(): boolean {
    return this.#parts.random?.chance(DEPARTURE) ?? false;
  }

  #for(slot: Field, site: Site): Expr {
    if (++this.#nodes > LIMITS.nodesPerValue || site.depth > MAX_DEPTH) throw UNBUILDABLE;
    return { ...this.#build(slot, slot.shape, site), slot };
  }

  #invoke(callee: Expr, { parameters, returns, typeArgument }: Signature, isNew: boolean, site: Site): Expr {
    const name = callee.kind === 'get' ? callee.key : callee.kind === 'import' ? callee.of.local : undefined;
    const inner = { ...site, depth: site.depth + 1, callee: name, owners: site.depth > 0 ? site.owners : [] };
    const args: Expr[] = [];
    for (const slot of parameters) {
      const keys = KEY_NAME.test(wordsOf(slot.name)) ? keysOf(args[0]) : undefined;
      // A call with nothing at all shows little, and untyped code does not say what may be left out.
      const isWanted = slot.isRest ? args.length === 0 || keys !== undefined : slot.isUsed;
      if (slot.isOptional && !(site.depth === 0 && (isWanted ?? false) !== this.#departs())) break;
      const make = (): Expr[] =>
        Array.from({ length: slot.isRest && !keys ? 2 : 1 }, (_, copy) =>
          this.#for(slot, { ...inner, keys, copy: site.copy + copy }),
        );
      const made = slot.isOptional ? attempt(make) : make();
      if (!made) break;
      args.push(...made);
    }
    return { kind: isNew ? 'new' : 'call', items: [callee, ...args], parameters, returns, typeArgument };
  }

  #produce({ callee, signature, isNew, assigned }: Producer, site: Site): Expr {
    const made = signature ? this.#invoke(callee, signature, isNew ?? false, site) : callee;
    return assigned === undefined
      ? made
      : withFields(made, this.#for({ name: site.owners.at(-1) ?? 'fields', shape: assigned }, site));
  }

  #scalar(slot: Field, site: Site, candidates: readonly Primitive[]): Expr {
    const { name, constraints } = slot;
    const isAllowed = (value: Primitive): boolean =>
      !constraints || (constraints.format ? candidates.includes(value) : satisfies(value, constraints));
    // One test is as a rule in one currency and one language.
    const isShared =
      /^(currency|locale)$/.test(stringMeaningOf(name) ?? '') &&
      site.owners.length > 0 &&
      !/\b(from|to|source|target)\b/.test(wordsOf(name));
    const value = isShared
      ? this.ranked(candidates)[0]!
      : this.#parts.roles.valueFor({ ...site, name }, this.ranked(candidates), isAllowed);
    return { ...free(value), isTypical: true };
  }

  #build(slot: Field, id: ShapeId, site: Site): Expr {
    const shape = this.#parts.shapes.of(id);
    const inner = { ...site, depth: site.depth + 1 };
    switch (shape.kind) {
      case 'number':
        return this.#scalar(slot, site, numbersIn(slot));
      case 'string':
        if (site.keys && !slot.constraints) return this.#scalar(slot, site, site.keys);
        // What is stored is not the password that a caller gives.
        if (site.isReply && stringMeaningOf(slot.name) === 'password')
          return this.#scalar({ ...slot, name: 'hash' }, site, ['hashed-password', 'other-hash']);
        return this.#scalar(slot, site, this.#strings(slot, site));
      case 'bigint':
        return this.#scalar(slot, site, numbersFor(slot.name).filter(Number.isInteger).concat(2).map(BigInt));
      case 'boolean':
        return { ...literal(isExceptionalName(slot.name) === this.#departs()), isTypical: true };
      case 'symbol':
        return call(globalName('Symbol'), literal(slot.name));
      case 'constant':
        return { ...shape.value, isTypical: true };
      case 'any':
        return this.#untyped(slot, site);
      case 'generic':
        return this.#generic(slot, site);
      case 'union':
        return this.#option(slot, id, site);
      case 'array':
        return this.#list({ ...slot, shape: shape.item, isOptional: undefined }, site);
      case 'tuple': {
        const required = shape.items.slice(0, shape.items.findLastIndex(({ isOptional }) => !isOptional) + 1);
        const items = required.map((item, index) =>
          this.#for(
            { ...item, name: isVagueName(item.name) ? slot.name : item.name },
            { ...inner, copy: site.copy * required.length + index },
          ),
        );
        return { kind: 'array', items };
      }
      case 'builtin':
        return this.#builtin(slot, shape.name, shape.arguments, site);
      case 'partial':
        return { kind: 'partial', items: [this.#for({ name: slot.name, shape: shape.of }, site)] };
      case 'snippet':
        return { ...shape, items: shape.items.map((item) => this.#for(item, site)) };
      case 'object':
        return this.#object(slot, shape, id, site);
      default:
        throw UNBUILDABLE;
    }
  }

  /** What the name says, what the project itself uses, and for a name that says nothing, the format that the code reads. */
  #strings(slot: Field, site: Site): string[] {
    if (site.isReply && site.owners.length === 0 && !stringMeaningOf(slot.name) && !isVagueName(slot.name)) {
      const words = wordsOf(slot.name);
      // The slot is named after its function, and one that stores something gives an id.
      return kindMeaningOf(words) === 'record'
        ? stringsFor('id', subjectIn(words) || 'record')
        : [`${words} result`, ...stringsFor('')];
    }
    // The fields of a parsed `json` are not JSON themselves.
    const isPlainText = (slot.name === 'text' && site.owners.length > 0) || site.owners[0] === 'json';
    const owner = isPlainText ? '' : (site.owners[0] ?? hintFor(slot, site));
    const own = stringsIn(slot, owner);
    if (slot.constraints) return own;
    const learned = this.#parts.scalars.samplesFor(slot.name).filter((value) => typeof value === 'string');
    const { expectedTexts } = this.#parts.scalars;
    if (!isVagueName(slot.name))
      return stringMeaningOf(slot.name)
        ? [...own, ...learned]
        : [...learned, ...(site.owners.length > 0 ? [] : expectedTexts), ...own];
    const isSilent = site.isReply || stringMeaningOf(owner) !== undefined;
    return isSilent ? own : [...expectedTexts, ...own];
  }

  #generic(slot: Field, site: Site): Expr {
    const { flavour } = this.#parts;
    if (flavour === 'any') return this.#untyped(slot, site);
    if (flavour === 'number' || flavour === 'string')
      return this.#build(slot, flavour === 'number' ? NUMBER : STRING, site);
    return this.#record(slot, site, [{ name: 'id', shape: NUMBER }]);
  }

  #record(slot: Field, site: Site, fields: Field[]): Expr {
    const inner = {
      ...site,
      depth: site.depth + 1,
      owners: [site.isReply ? subjectIn(wordsOf(slot.name)) : slot.name],
    };
    return object(fields.map((field) => [field.name, this.#for(field, inner)]));
  }

  /** With no type to go by, the name says what sort of value it is. */
  #untyped(slot: Field, site: Site): Expr {
    const { format, minLength, maxLength, min, max, isInteger } = slot.constraints ?? {};
    if ((format ?? minLength ?? maxLength) !== undefined) return this.#build(slot, STRING, site);
    if ((min ?? max ?? isInteger) !== undefined) return this.#build(slot, NUMBER, site);
    const kind = kindMeaningOf(slot.name);
    if (kind === 'error') return this.#builtin(slot, 'Error', [], site);
    if (kind === 'function') return { kind: 'function', parameters: [], items: [] };
    if (kind === 'boolean') return { ...literal(!isExceptionalName(slot.name)), isTypical: true };
    if (kind === 'options') return object([]);
    if (kind === 'list' && !site.isInList)
      return this.#list({ name: site.isReply ? 'row' : 'value', shape: ANY }, site);
    if (kind !== 'record' && numberMeaningOf(slot.name)) return this.#build(slot, NUMBER, site);
    if (kind !== 'record' && stringMeaningOf(slot.name)) return this.#build(slot, STRING, site);
    if (kind === 'record' || site.isReply) return this.#record(slot, site, UNTYPED_RECORD);
    return this.#build(slot, this.#parts.flavour === 'number' && isVagueName(slot.name) ? NUMBER : STRING, site);
  }

  #option(slot: Field, id: ShapeId, site: Site): Expr {
    const { shapes } = this.#parts;
    const all = [...new Set(shapes.optionIdsOf(id))];
    const options =
      all.length > 1 && shapes.isUntyped({ ...slot, shape: id }) ? all.filter((each) => each !== ANY) : all;
    // Such as `error` or `deletedAt`, which is empty while all is well.
    const isFailure =
      (/^(err|errors|failure)$/.test(slot.name) || isExceptionalName(slot.name)) &&
      (site.isReply || site.owners.length > 0);
    const rankOf = (option: ShapeId): number => {
      const shape = shapes.of(option);
      if (isEmptyShape(shape)) return isFailure || site.depth > LIMITS.depth ? -1 : 5;
      if (site.within.includes(option) || (shape.kind === 'object' && shape.isClass && shape.name === site.callee))
        return 6;
      if (option === ANY || shape.kind === 'symbol' || shapes.isTextForList(option, { ...slot, shape: id })) return 4;
      if (site.keys && shape.kind === 'string') return 0;
      if (shape.kind === 'partial' && shapes.of(shape.of).kind === 'object') return 3;
      if (shape.kind === 'number' || shape.kind === 'string')
        return (shape.kind === 'number' ? numberMeaningOf : stringMeaningOf)(slot.name) ? 0 : 1;
      return this.#isFailure(shape, slot.name) ? 3 : shape.kind === 'object' && shape.calls.length > 0 ? 2 : 1;
    };
    const shape = shapes.of(id);
    const isOrdered = shape.kind === 'union' && shape.isOrdered;
    const sorted = isOrdered ? shape.options : options.toSorted((a, b) => rankOf(a) - rankOf(b));
    // The elements of a list take the equally typical options in turn.
    const equals = sorted.filter((option) => rankOf(option) === rankOf(sorted[0]!));
    const isChoice = equals.every((option) => shapes.of(option).kind === 'constant');
    const first = equals[isChoice && !isOrdered ? site.copy % equals.length : 0];
    const preferred = first === undefined ? [] : [...new Set([first, ...sorted])];
    // After the real thing, a guess has only imitations of it.
    for (const option of isOrdered && shape.isGuess ? preferred : this.ranked(preferred)) {
      const made = attempt(() => this.#build(slot, option, site));
      if (made) return made;
    }
    throw UNBUILDABLE;
  }

  /** Such as `false` for `ok`, `'error'` for a status, or an object with such a field. */
  #isFailure(shape: Shape, name: string): boolean {
    if (shape.kind === 'builtin') return shape.name.endsWith('Error');
    if (shape.kind === 'object')
      return shape.fields.some((field) => {
        const inner = this.#parts.shapes.of(field.shape);
        if (field.isOptional || isEmptyShape(inner)) return false;
        return field.name === 'error' || (inner.kind === 'constant' && this.#isFailure(inner, field.name));
      });
    if (shape.kind !== 'constant') return false;
    const value = shape.value.kind === 'literal' ? shape.value.value : shape.value.kind === 'get' && shape.value.key;
    if (shape.value.kind === 'literal' && typeof value === 'boolean') return value === isExceptionalName(name);
    return typeof value === 'string' && (value === '' || isExceptionalName(value));
  }

  #lengthOf({ name, shape: item }: Field, site: Site): number {
    const options = this.#parts.shapes.optionIdsOf(item);
    const shapes = options.map((option) => this.#parts.shapes.of(option));
    // Relations that lead back to the object are followed only once, and only if the code reads them.
    if (this.#parts.shapes.leadsTo(item, site.within))
      return !site.isInRelation && this.#parts.facts.vocabulary.keys.includes(name) ? 1 : 0;
    if (site.keys) return 1;
    if (shapes.every(({ kind }) => kind === 'constant')) return Math.min(2, shapes.length);
    if (item <= THIS) return item === STRING || site.depth > 2 ? 2 : 3;
    const isWide = shapes.some(
      (shape) =>
        shape.kind === 'object' && shape.fields.filter(({ isOptional }) => !isOptional).length > MAX_FIELDS_IN_PAIR,
    );
    return isWide || site.isInList || site.depth > LIMITS.leanDepth ? 1 : 2;
  }

  #elements(length: number, site: Site, make: (site: Site) => Expr): Expr[] {
    const siteOf = (index: number): Site => ({
      ...site,
      depth: site.depth + 1,
      isInList: true,
      copy: site.copy * length + index,
    });
    return attempt(() => Array.from({ length }, (_, index) => make(siteOf(index)))) ?? [];
  }

  #list(item: Field, site: Site): Expr {
    const items = this.#elements(validLength(this.#lengthOf(item, site), item.constraints), site, (at) =>
      this.#for(item, {
        ...at,
        isInRelation: site.isInRelation || this.#parts.shapes.leadsTo(item.shape, site.within),
      }),
    );
    const valueOf = (expr: Expr): number => (expr.kind === 'literal' ? Number(expr.value) : 0);
    if (item.shape === NUMBER && /sorted/i.test(item.name + (site.callee ?? '')))
      items.sort((a, b) => valueOf(a) - valueOf(b));
    return { kind: 'array', items, item };
  }

  #builtin(slot: Field, type: string, typeArguments: ShapeId[], site: Site): Expr {
    const build = BUILTINS[type as BuiltinType];
    const item = (index: number, name = slot.name): Field => ({ name, shape: typeArguments[index] ?? NUMBER });
    let at = { ...site, depth: site.depth + 1 };
    const made = build({
      choose: (items) => this.ranked(items)[0]!,
      sample: (candidates, name) =>
        withRole(this.#scalar({ name: name ?? slot.name, shape: ANY }, at, candidates), name),
      name: slot.name,
      vocabulary: this.#parts.facts.vocabulary,
      hasArguments: typeArguments.length > 0,
      text: (name) => this.#for({ name, shape: STRING }, { ...at, owners: [] }),
      list: (name) => this.#list(item(0, name), site),
      argument: (index, name) => this.#for(item(index, name), at),
      listOf: (make) => ({
        kind: 'array',
        items: this.#elements(/Array|Buffer|View/.test(type) ? 3 : 2, site, (each) => ((at = each), make())),
      }),
    });
    if (!made) throw UNBUILDABLE;
    return made;
  }

  #object(slot: Field, shape: ObjectShape, id: ShapeId, site: Site): Expr {
    const { shapes, facts } = this.#parts;
    const isCallable = shape.calls.length > 0;
    const needsProducer = shape.isNominal || (isCallable && shape.fields.some(({ isOptional }) => !isOptional));
    const inner = { ...site, depth: site.depth + 1, within: [...site.within, id] };
    if (needsProducer || shapes.hasBehaviour(shape)) {
      const owners = site.depth > 0 ? [slot.name] : [];
      for (const producer of site.within.includes(id) ? [] : this.ranked(shape.producers).slice(0, 3)) {
        const made = attempt(() => this.#produce(producer, { ...inner, owners }));
        if (made) return made;
      }
      if (needsProducer) throw UNBUILDABLE;
    }
    if (isCallable) return this.#function(slot, this.ranked(shape.calls)[0]!, inner);

    const isReply = site.isReply && (site.owners.length === 0 || /^(data|body|rows?|items|results?)$/.test(slot.name));
    const at = {
      ...inner,
      isReply,
      keys: undefined,
      owners: [nounOf(shape.name ?? (isReply ? subjectIn(wordsOf(slot.name)) : slot.name)), slot.name],
    };
    const isMentioned = ({ name }: Field): boolean => facts.vocabulary.keys.includes(name);
    const isTelling = (field: Field): boolean =>
      !isExceptionalName(field.name) && !shapes.optionsOf(field.shape).some((each) => shapes.isFunction(each));
    const isNeeded = (field: Field): boolean =>
      field.isUsed === true || (field.isRelation === true && isMentioned(field) && site.within.length < 2);
    const isBare = shape.fields.every(({ isOptional }) => isOptional) && kindMeaningOf(slot.name) !== 'options';
    const extras = this.ranked(shape.fields.filter((field) => field.isOptional && isTelling(field)))
      .toSorted((a, b) => Number(isMentioned(b)) - Number(isMentioned(a)))
      .filter(
        (field, index) => isNeeded(field) || (isBare && site.depth <= LIMITS.leanDepth && index < OPTIONAL_FIELDS),
      );
    const entries = shape.fields.flatMap((field): [string, Expr][] => {
      if (!field.isOptional) return [[field.name, this.#for(field, at)]];
      const value = extras.includes(field) ? attempt(() => this.#for(field, at)) : undefined;
      return value ? [[field.name, value]] : [];
    });
    if (shape.index !== undefined && shape.fields.length === 0 && site.depth <= LIMITS.leanDepth + 1)
      entries.push(...this.#entries(slot, shape.index, at));
    return object(withIdsListed(entries), id);
  }

  /** The entries of a dictionary. */
  #entries(slot: Field, shape: ShapeId, site: Site): [string, Expr][] {
    const isHeaders = stringMeaningOf(slot.name) === 'headerName';
    const keys = isHeaders ? ['accept'] : shape === ANY || shape === STRING ? ['name', 'city'] : ['first', 'second'];
    return keys.flatMap((key, copy): [string, Expr][] => {
      const field = { name: key, shape, isOptional: true };
      const value = attempt(() =>
        this.#for(field, { ...site, owners: ['', slot.name], copy: site.copy * keys.length + copy }),
      );
      // Records are kept under their ids.
      const id = value?.kind === 'object' ? value.items[value.keys.indexOf('id')] : undefined;
      const isKeyed = id?.kind === 'literal' && id.isFree && typeof id.value === 'string';
      return value ? [[isKeyed ? (id.value as string) : key, value]] : [];
    });
  }

  #function(slot: Field, signature: Signature, site: Site): Expr {
    const { shapes } = this.#parts;
    const parameters = parametersOf(signature, []);
    if (signature.returns === THIS) return { kind: 'function', parameters, returnsThis: true, items: [] };
    const promised = shapes.promisedBy(signature.returns);
    const isAsync = promised !== undefined && shapes.optionsOf(signature.returns).length === 1;
    const result: Field = { name: replyNameOf(slot.name), shape: isAsync ? promised : signature.returns };
    const items: Expr[] = [];
    const isListener = /^on[A-Z]/.test(slot.name) && shapes.optionsOf(result.shape).some(isEmptyShape);
    if (!isListener && this.#replies.length < MAX_REPLIES)
      this.#replies.push(() => {
        const at = { ...site, owners: [], isReply: true, isInList: false, depth: 1 };
        this.#nodes = 0;
        const body =
          (site.owners.length === 0 ? this.#computed(parameters, result) : this.#calledBack(parameters, at)) ??
          (site.within.length > LIMITS.depth ? undefined : attempt(() => this.#for(result, at)));
        if (body && !(body.kind === 'literal' && body.value === undefined)) items.push(body);
      });
    return { kind: 'function', parameters, isAsync, items };
  }

  /** A dependency that takes a callback, such as a transaction, works by calling it. */
  #calledBack(parameters: Field[], site: Site): Expr | undefined {
    const last = parameters.at(-1);
    const shape = last && this.#parts.shapes.of(last.shape);
    if (shape?.kind !== 'object' || shape.calls.length === 0 || /listener|handler/i.test(last!.name)) return undefined;
    const { parameters: given } = shape.calls[0]!;
    const args = attempt(() => given.filter(({ isOptional }) => !isOptional).map((field) => this.#for(field, site)));
    return args && call(parameter(last!.name), ...args);
  }

  /** A comparator, predicate, mapper or key function gives different results for different elements. */
  #computed([first, second]: Field[], result: Field): Expr | undefined {
    const { shapes, flavour } = this.#parts;
    if (!first || first.isRest || shapes.optionsOf(first.shape).some(isEmptyShape)) return undefined;
    const isNumeric = (id: ShapeId): boolean =>
      shapes
        .optionsOf(id)
        .some(({ kind }) => kind === 'number' || (flavour === 'number' && (kind === 'generic' || kind === 'any')));
    const isTest = shapes.of(result.shape).kind === 'boolean';
    const left = parameter(first.name);
    if (isNumeric(first.shape) && (isTest || isNumeric(result.shape))) {
      const isPair =
        second !== undefined &&
        isNumeric(second.shape) &&
        second.shape === first.shape &&
        !/^(i|idx|index|key)$/.test(second.name);
      const combined = shapes.of(result.shape).kind === 'number' ? '-' : '+';
      const operator = isTest ? (isPair ? '===' : '>') : isPair ? combined : '*';
      return { kind: 'operator', operator, items: [left, isPair ? parameter(second.name) : free(2)], slot: result };
    }
    const shape = shapes.of(first.shape);
    const field =
      shape.kind === 'object' && result.shape <= THIS
        ? shape.fields.find((each) => !each.isOptional && each.shape === result.shape)
        : undefined;
    return field && { ...get(left, field.name), slot: result };
  }
}

const KEY_NAME = /^(keys?|props?|propert(y|ies)|fields?|paths?)( to \w+| names?)?$/;

/** Of a dictionary or an untyped record, or of those in a list. A declared type's keys are seldom passed as plain strings. */
function keysOf(value: Expr | undefined): string[] | undefined {
  const record = value?.kind === 'array' ? value.items[0] : value;
  const isOpen =
    record?.kind === 'object' && record.items.every(({ slot }) => slot?.isOptional || record.shape === undefined);
  return isOpen && record.keys.length > 0 ? record.keys : undefined;
}

/** In normalised data, `ids` lists the keys of the dictionary beside it. */
function withIdsListed(entries: [string, Expr][]): [string, Expr][] {
  const keys = entries
    .map(([, value]) => keysOf(value))
    .find((_, at) => /^(entities|by[A-Z]\w*)$/.test(entries[at]![0]));
  return entries.map(([name, value]) => {
    const [model] = value.kind === 'array' && /^(all)?ids$/i.test(name) ? value.items : [];
    const isText = model?.kind === 'literal' && typeof model.value === 'string';
    return [name, keys && isText ? { ...value, items: keys.map((key) => ({ ...model, value: key })) } : value];
  });
}

const ROOT: Site = { depth: 0, owners: [], within: [], copy: 0 };
const UNTYPED_RECORD: Field[] = [
  { name: 'id', shape: NUMBER },
  { name: 'name', shape: STRING },
];

/** What a function's name is about: `find one user` gives `user`, and `find unique` nothing. */
function subjectIn(words: string): string {
  return words
    .replace(
      /\b(find|create|update|save|insert|upsert|delete|remove|fetch|load|list|one|first|unique|many|all|and)\b/g,
      '',
    )
    .trim();
}

/** What else says something about a parameter: `getUser(id)` takes a user's id, and `parseUrl(input)` a URL. */
function hintFor({ name }: Field, { callee = '', className = '' }: Site): string {
  const words = wordsOf(callee);
  // One word is a verb, as in `count` or `search`.
  if (isVagueName(name)) return words.includes(' ') ? words : '';
  if (stringMeaningOf(name) === 'message') return words;
  if (singularOf(name) !== 'id') return '';
  const noun = words.replace(/^\w+ ?/, '').replace(/ ?\b(by .*|one|all)$/, '');
  return nounOf(noun || wordsOf(className).replace(/ \w+$/, ''));
}
