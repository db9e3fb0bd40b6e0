import { ANY, GENERIC, THIS, type FileFacts, type Shape, type Signature } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import { wordsOf } from '../../../shared/name-meanings.ts';
import { construct, free, get, literal, parameter, someNode, type Expr } from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import { later } from '../samples/builtins.ts';
import { DELAYS_MS, FAILURE } from '../samples/scalars.ts';
import { LIMITS, VALUES } from '../tuning.ts';
import type { InScope, ValueContext } from './context.ts';
import { Edits, typeOf } from './edits.ts';

/** What a callback's body needs of the generator of values, which in turn asks for callbacks. */
export interface ValueBuilder {
  shapeOf(id: ShapeId): Shape;
  optionsOf(id: ShapeId): Shape[];
  fits(have: ShapeId, want: ShapeId): boolean;
  for(slot: Field, context: ValueContext): Expr;
  invoke(callee: Expr, signature: Signature, isNew: boolean, context: ValueContext): Expr;
  attempt<T>(make: () => T): T | undefined;
}

/** Builds the functions that tests pass in: ones that return, compute, call back, change their argument or throw. */
export class Callbacks {
  readonly edits: Edits;
  readonly #values: ValueBuilder;
  readonly #random: Random;
  readonly #errors: ShapeId[];
  /** The code deals with time or with promises themselves, and does not just await them. */
  readonly #mayWait: boolean;

  constructor(values: ValueBuilder, random: Random, { errors, vocabulary }: FileFacts) {
    this.#values = values;
    this.#random = random;
    this.#errors = errors;
    this.#mayWait = vocabulary.calls?.some((name) => /^(setTimeout|race|Promise|finally)$/.test(name)) ?? false;
    this.edits = new Edits(random);
  }

  for(name: string, signature: Signature, context: ValueContext): Expr {
    const { returns } = signature;
    const random = this.#random;
    const parameters = parametersOf(signature, context.scope);
    const base = { kind: 'function' as const, parameters };
    if (context.depth > LIMITS.leanDepth + 2 && returns > THIS) return { ...base, items: [] };
    if (returns === THIS) return { ...base, returnsThis: true, items: [] };
    const promised = this.#values
      .optionsOf(returns)
      .find((option) => option.kind === 'builtin' && option.name.startsWith('Promise'));
    const isAsync = promised !== undefined && (this.#values.shapeOf(returns) === promised || random.chance(0.6));
    if (random.chance(isAsync ? 0.15 : 0.05)) return { ...base, isAsync, throws: true, items: [this.error(context)] };

    const result: Field = {
      name: replyNameOf(name),
      shape: isAsync && promised.kind === 'builtin' ? (promised.arguments[0] ?? ANY) : returns,
    };
    const inner = {
      ...context,
      scope: [...context.scope, ...parameters.map(({ name, shape }) => ({ expr: parameter(name), shape }))],
    };
    const body = this.#values.attempt(
      () =>
        this.#edit(parameters[0], returns, inner) ?? this.#computed(result, inner) ?? this.#values.for(result, inner),
    );
    if (!body || (body.kind === 'literal' && body.value === undefined)) return { ...base, isAsync, items: [] };
    if (isAsync && this.#mayWait && random.chance(VALUES.slowReply))
      return { ...base, items: [later(body, random.pick(DELAYS_MS))] };
    const [first] = parameters;
    const mayBeAbsent =
      first &&
      this.#values
        .optionsOf(first.shape)
        .some(
          (option) =>
            option.kind === 'any' ||
            (option.kind === 'constant' && option.value.kind === 'literal' && option.value.value === undefined),
        );
    const fallback =
      mayBeAbsent && random.chance(0.5)
        ? this.#values.attempt(() =>
            this.#values.for({ name: first.name, shape: result.shape }, { ...context, scope: [], isPlain: true }),
          )
        : undefined;
    return { ...base, isAsync, items: fallback ? [body, fallback] : [body] };
  }

  /** A function that does nothing, if the slot takes one whose result is not used. */
  listenerFor(slot: Field): Expr | undefined {
    const [signature] = this.#values
      .optionsOf(slot.shape)
      .flatMap((shape) => (shape.kind === 'object' ? shape.calls : []));
    const isVoid = (shape: Shape): boolean =>
      shape.kind === 'constant' && shape.value.kind === 'literal' && shape.value.value === undefined;
    const isListener = signature && (/^on[A-Z]/.test(slot.name) || isVoid(this.#values.shapeOf(signature.returns)));
    return isListener ? { kind: 'function', parameters: [], items: [], slot } : undefined;
  }

  error(context: ValueContext): Expr {
    const errors = this.#errors;
    const shape = errors.length > 0 && this.#random.chance(0.7) ? this.#random.pick(errors) : undefined;
    const made =
      shape &&
      this.#values.attempt(() => this.#values.for({ name: 'error', shape }, { ...context, scope: [], depth: 2 }));
    return made || construct('Error', literal(FAILURE));
  }

  /** A callback that returns nothing may be there to change what it is given, like a visitor. */
  #edit(target: Field | undefined, returns: ShapeId, context: ValueContext): Expr | undefined {
    const random = this.#random;
    const kinds = (id: ShapeId): string[] => this.#values.optionsOf(id).map(({ kind }) => kind);
    const mayReturnNothing = kinds(returns).some((kind) => kind === 'constant' || kind === 'any');
    if (!target || !mayReturnNothing || !random.chance(context.flavour === 'nested' ? 0.7 : 0.25)) return undefined;
    const isOpen = kinds(target.shape).some((kind) => kind === 'any' || kind === 'generic');
    const given = [...(context.siblings ?? []), ...(context.earlier ?? [])].filter((expr) => typeOf(expr) && expr.slot);
    const model =
      isOpen || context.siblings?.some(({ slot }) => slot?.shape === GENERIC)
        ? random.chance(0.7)
          ? given[0]
          : random.pick(given)
        : this.#values.attempt(() => this.#values.for(target, { ...context, isPlain: true }));
    return model && !someNode(model, ({ kind }) => kind === 'function')
      ? this.edits.of(parameter(target.name), model)
      : undefined;
  }

  /** A result worked out from what is in scope: arithmetic on a parameter, one of its fields, or a call. */
  #computed(result: Field, context: ValueContext): Expr | undefined {
    const random = this.#random;
    if (context.scope.length === 0 || context.depth > LIMITS.depth - 2 || random.chance(0.4)) return undefined;
    const isNumeric = (id: ShapeId): boolean =>
      this.#values
        .optionsOf(id)
        .some(
          ({ kind }) =>
            kind === 'number' ||
            (kind === 'generic' && context.flavour === 'number') ||
            (kind === 'any' && context.flavour === 'number'),
        );
    const numbers = context.scope.filter(({ expr, shape }) => expr.kind === 'parameter' && isNumeric(shape));
    const isTest = this.#values.shapeOf(result.shape).kind === 'boolean';
    if (numbers.length > 0 && (isTest || isNumeric(result.shape)) && random.chance(0.7)) {
      const right = numbers[1] && random.chance(0.7) ? numbers[1].expr : free(random.between(1, 4));
      return {
        kind: 'operator',
        operator: random.pick(isTest ? (['>', '==='] as const) : (['+', '+', '-', '*'] as const)),
        items: [{ ...numbers[0]!.expr }, { ...right }],
        slot: result,
      };
    }
    const { expr, shape: id } = random.pick(context.scope);
    const shape = this.#values.shapeOf(id);
    if (shape.kind !== 'object') return undefined;
    const field = shape.calls.length === 0 && shape.fields.length > 0 ? random.pick(shape.fields) : undefined;
    const [target, member] = field
      ? [get({ ...expr }, field.name), this.#values.shapeOf(field.shape)]
      : [{ ...expr }, shape];
    const signature = member.kind === 'object' ? member.calls[0] : undefined;
    const isWanted = (have: ShapeId): boolean =>
      this.#values.fits(have, result.shape) ||
      this.#values
        .optionsOf(result.shape)
        .some(({ kind }) => kind === 'any' || kind === 'generic' || kind === 'constant');
    if (!signature)
      return field && !field.isOptional && isWanted(field.shape) ? { ...target, slot: result } : undefined;
    return isWanted(signature.returns) || this.#values.shapeOf(result.shape).kind === 'object'
      ? { ...this.#values.invoke(target, signature, false, context), slot: result }
      : undefined;
  }
}

/** What `getUserId` returns is a user id, and what `getUserById` returns is a user. */
export function replyNameOf(fullName: string): string {
  const functionName = fullName.replace(/(?<=.)(By[A-Z].*|Async|Sync|OrThrow|OrFail)$/, '');
  const [verb, ...rest] = wordsOf(functionName).split(' ');
  const isNoun = rest.length > 0 && /^(get|read|make|build|generate|to|use|resolve)$/.test(verb!);
  return isNoun
    ? functionName.slice(verb!.length).replace(/^_?./, (first) => first.at(-1)!.toLowerCase())
    : functionName;
}

/** A callback's parameters, under names that hide neither an outer parameter nor a global class. */
export function parametersOf({ parameters }: Signature, scope: InScope[]): Field[] {
  const taken = new Set(scope.flatMap(({ expr }) => (expr.kind === 'parameter' ? [expr.name] : [])));
  return parameters.slice(0, 3).map((field) => {
    const own = /^[a-z]\w*$/i.test(field.name) ? field.name.replace(/^[A-Z]/, (first) => first.toLowerCase()) : 'value';
    let name = own;
    while (taken.has(name)) name = `other${name[0]!.toUpperCase()}${name.slice(1)}`;
    taken.add(name);
    return { ...field, name };
  });
}
