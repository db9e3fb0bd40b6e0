import { ANY, THIS, type ObjectShape, type Producer, type Shape, type Signature } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { isSameExpr, literal, withFields, type Expr, type ExprOf } from '../../../shared/program.ts';
import { parametersOf, replyNameOf } from './callbacks.ts';
import { attempt } from './context.ts';
import { nounOf } from './roles.ts';
import type { ShapeReader } from './shape-reader.ts';
import type { Typical } from './typical.ts';

const isHole = (expr: Expr): boolean => expr.kind === 'literal' && expr.isHole === true;

/** Fits values that people wrote to the types of their slots, so that they type-check and can be varied. */
export class Fitting {
  readonly #shapes: ShapeReader;
  /** Fills what is missing. */
  readonly #typical: Typical;

  constructor(shapes: ShapeReader, typical: Typical) {
    this.#shapes = shapes;
    this.#typical = typical;
  }

  call(expr: Expr, signatures: Signature[]): Expr {
    const [callee, ...args] = expr.items;
    const roomy = signatures.filter(({ parameters }) => parameters.length >= args.length);
    const lacking = ({ parameters }: Signature): Field[] =>
      parameters.slice(args.length).filter(({ isOptional }) => !isOptional);
    const signature = roomy.find((each) => lacking(each).length === 0) ?? roomy[0] ?? signatures[0];
    if (!signature || !callee || (expr.kind !== 'call' && expr.kind !== 'new')) return expr;
    const { parameters } = signature;
    const items = args.map((arg, index) => this.value(arg, parameters[index] ?? parameters.at(-1)));
    return {
      ...expr,
      ...signature,
      items: [callee, ...items, ...lacking(signature).map((slot) => this.#filled(slot))],
    };
  }

  value(expr: Expr, slot: Field | undefined): Expr {
    if (!slot) return expr;
    return isHole(expr) ? this.#filled(slot) : { ...this.#fit(expr, slot, this.#shapes.optionIdsOf(slot.shape)), slot };
  }

  #filled(slot: Field, owners: string[] = []): Expr {
    return attempt(() => this.#typical.for(slot, { depth: 1, owners })) ?? { ...literal(undefined), slot };
  }

  #fit(expr: Expr, slot: Field, ids: ShapeId[]): Expr {
    const options = ids.map((id) => this.#shapes.of(id));
    const optionOf = <Kind extends Shape['kind']>(kind: Kind): (Shape & { kind: Kind }) | undefined =>
      options.find((option) => option.kind === kind) as (Shape & { kind: Kind }) | undefined;
    const objects = options.filter((option) => option.kind === 'object');
    const partial = optionOf('partial');
    if (partial && (expr.kind === 'object' || (expr.kind === 'literal' && expr.isFree)))
      return { kind: 'partial', items: [this.value(expr, { name: slot.name, shape: partial.of })] };
    switch (expr.kind) {
      case 'literal': {
        const member = options.find(
          (option) => option.kind === 'constant' && option.equals !== undefined && option.equals === expr.value,
        );
        if (member?.kind === 'constant') return member.value;
        return { ...expr, isFree: expr.isFree && options.some(({ kind }) => kind !== 'constant') };
      }
      case 'array': {
        const [list, tuple] = [optionOf('array'), optionOf('tuple')];
        if (tuple && !list)
          return { ...expr, items: expr.items.map((each, index) => this.value(each, tuple.items[index])) };
        const item = { name: slot.name, shape: list?.item ?? slot.shape, constraints: slot.constraints };
        return { ...expr, item: list && item, items: expr.items.map((each) => this.value(each, item)) };
      }
      case 'object': {
        const best = objects.toSorted((a, b) => this.#likeness(expr, b) - this.#likeness(expr, a))[0];
        if (best && !optionOf('any')) return this.#object(expr, slot, best, ids[options.indexOf(best)]!);
        return {
          ...expr,
          items: expr.items.map((each, index) => this.value(each, { name: expr.keys[index]!, shape: ANY })),
        };
      }
      case 'function':
        return this.#function(expr, slot, objects.flatMap(({ calls }) => calls)[0]);
      case 'call':
      case 'new': {
        const producers = objects
          .flatMap((option) => option.producers)
          .filter(({ callee }) => isSameExpr(callee, expr.items[0]!));
        return this.call(
          expr,
          producers.flatMap(({ signature }) => signature ?? []),
        );
      }
      default:
        return expr;
    }
  }

  /** A field that tells the cases of a union apart counts most. */
  #likeness({ keys, items }: ExprOf<'object'>, { fields }: ObjectShape): number {
    const scoreOf = ({ name, shape, isOptional }: Field): number => {
      const [given, wanted] = [items[keys.indexOf(name)], this.#shapes.of(shape)];
      if (!given) return isOptional ? 0 : -1;
      if (wanted.kind !== 'constant') return 1;
      return isSameExpr(wanted.value, given) || (given.kind === 'literal' && given.value === wanted.equals) ? 10 : -10;
    };
    return fields.reduce((sum, field) => sum + scoreOf(field), 0);
  }

  /** People leave fields out under a cast. A test of ours has all that are required, and none that the type lacks. */
  #object(expr: ExprOf<'object'>, slot: Field, shape: ObjectShape, id: ShapeId): Expr {
    const given = new Map(expr.keys.map((key, index) => [key, expr.items[index]!]));
    if (shape.isClass || shape.isNominal) return this.#instance(expr, given, shape.producers[0]) ?? this.#filled(slot);
    const owners = [nounOf(shape.name ?? slot.name), slot.name];
    const entries = [...given].flatMap(([name, value]): [string, Expr][] => {
      const extra: Field | undefined =
        shape.index === undefined ? undefined : { name, shape: shape.index, isOptional: true };
      const field = shape.fields.find((each) => each.name === name) ?? extra;
      return field && !(field.isOptional && isHole(value) && !field.isUsed)
        ? [[name, isHole(value) ? this.#filled(field, owners) : this.value(value, field)]]
        : [];
    });
    for (const field of shape.fields)
      if (!field.isOptional && !given.has(field.name)) entries.push([field.name, this.#filled(field, owners)]);
    return { kind: 'object', keys: entries.map(([key]) => key), items: entries.map(([, value]) => value), shape: id };
  }

  /** An instance is made again from the fields that are named like its constructor's parameters. */
  #instance(expr: Expr, given: Map<string, Expr>, producer: Producer | undefined): Expr | undefined {
    if (!producer?.signature) return undefined;
    const { callee, signature, isNew, assigned } = producer;
    const valueOf = ({ name }: Field): Expr | undefined => given.get(name) ?? given.get(`_${name}`);
    const count = signature.parameters.findLastIndex((field) => !field.isOptional || valueOf(field)) + 1;
    const args = signature.parameters
      .slice(0, count)
      .map((field) => (valueOf(field) ? this.value(valueOf(field)!, field) : this.#filled(field)));
    const made: Expr = { kind: isNew ? 'new' : 'call', ...signature, items: [callee, ...args] };
    return assigned === undefined ? made : withFields(made, this.value(expr, { name: 'fields', shape: assigned }));
  }

  #function(expr: ExprOf<'function'>, slot: Field, signature: Signature | undefined): Expr {
    if (expr.isUnused) return this.#filled(slot);
    if (signature?.returns === THIS) return { ...expr, returnsThis: true, items: [] };
    const returns = signature?.returns ?? ANY;
    const promised = this.#shapes.promisedBy(returns);
    const result = { name: replyNameOf(slot.name), shape: expr.throws ? ANY : (promised ?? returns) };
    return {
      ...expr,
      parameters: signature ? parametersOf(signature, []) : [],
      isAsync: expr.isAsync || (promised !== undefined && this.#shapes.optionsOf(returns).length === 1),
      items: expr.items.map((body) => this.value(body, result)),
    };
  }
}
