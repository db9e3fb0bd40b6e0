import { ANY, GENERIC, type FileFacts } from '../../../shared/facts.ts';
import type { Field } from '../../../shared/field.ts';
import { BOOLEAN_VARIABLES, MACHINE, variableInput } from '../../../shared/outside-inputs.ts';
import {
  copyOf,
  free,
  hasNode,
  isClosed,
  nextStepId,
  parameter,
  placesOf,
  replaced,
  rootIndexOf,
  withoutItem,
  withoutStep,
  type Expr,
  type ExprOf,
  type Place,
  type Program,
} from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import type { AmbientUsage } from '../../../shared/recording.ts';
import { ENV_VALUES, NODE_ENVS, RANDOM_RESULTS } from '../samples/scalars.ts';
import { LIMITS, VARIATION } from '../tuning.ts';
import type { ValueContext } from './context.ts';
import type { Members, Programs } from './programs.ts';
import { Roles } from './roles.ts';
import type { Values } from './values.ts';

/** A program that ran, with what its run showed about how it can grow. */
export interface Parent {
  program: Program;
  members: Members;
  usage: AmbientUsage;
}

export function isFree(node: Expr, type: 'number' | 'string'): node is ExprOf<'literal'> & { isFree: true } {
  return node.kind === 'literal' && node.isFree === true && typeof node.value === type;
}

/** Makes small random changes to programs. */
export class Variations {
  readonly #facts: FileFacts;
  readonly #values: Values;
  readonly #programs: Programs;
  readonly #random: Random;

  constructor(facts: FileFacts, values: Values, programs: Programs, random: Random) {
    this.#facts = facts;
    this.#values = values;
    this.#programs = programs;
    this.#random = random;
  }

  of(parent: Parent): Program {
    let { program } = parent;
    for (
      let changes = this.#random.pick(VARIATION.changes), tries = 0;
      changes > 0 && tries < VARIATION.maxTries;
      tries++
    ) {
      const varied = this.#values.attempt(() => this.#change({ ...parent, program }));
      if (!varied) continue;
      program = varied;
      changes--;
    }
    return program;
  }

  /** What is in scope at a place: earlier steps' results, and the parameters of the functions around it. */
  contextOf(program: Program, place: Place, isPlain = false): ValueContext {
    const root = rootIndexOf(place);
    const context = this.#programs.contextAt(program, root < program.steps.length ? root : 0, isPlain);
    context.siblings = place.parent?.node.items;
    context.roles = () => Roles.of(program, place.node);
    for (let inner = place; inner.parent; inner = inner.parent) {
      const { node } = inner.parent;
      context.depth++;
      if (node.kind === 'function' && inner.index === 0)
        context.scope.push(...node.parameters.map(({ name, shape }) => ({ expr: parameter(name), shape })));
    }
    return context;
  }

  /** Sets one of the named fields, wherever an input has or could have it. */
  withField(program: Program, names: string[]): Program | undefined {
    const options = placesOf(program).flatMap((place) => {
      const shape =
        place.node.kind === 'object' && place.node.shape !== undefined
          ? this.#values.shapeOf(place.node.shape)
          : undefined;
      return shape?.kind === 'object'
        ? shape.fields.filter(({ name }) => names.includes(name)).map((field) => ({ place, field }))
        : [];
    });
    if (options.length === 0) return undefined;
    const { place, field } = this.#random.pick(options);
    const node = place.node as ExprOf<'object'>;
    const value = this.#values.attempt(() => this.#values.for(field, this.contextOf(program, place)));
    const index = node.keys.indexOf(field.name);
    if (!value) return undefined;
    return replaced(
      program,
      place,
      index === -1
        ? { ...node, keys: [...node.keys, field.name], items: [...node.items, value] }
        : { ...node, items: node.items.with(index, value) },
    );
  }

  resized(program: Program, place: Place, length: number): Program | undefined {
    const { node } = place;
    if (
      node.kind !== 'array' ||
      length > LIMITS.listItems ||
      length < 0 ||
      !Number.isInteger(length) ||
      !isResizable(node, this.#values)
    )
      return undefined;
    const items = Array.from({ length }, (_, index) => node.items[index] ?? this.#newItem(program, place, node));
    return replaced(program, place, { ...node, items });
  }

  #change(parent: Parent): Program | undefined {
    const { program, members, usage } = parent;
    const random = this.#random;
    const canGrow = members.size > 0 || usage.timers;
    if (random.chance(canGrow ? VARIATION.stepsWhenStateful : VARIATION.steps)) return this.#changeSteps(parent);
    if ((usage.env.size > 0 || usage.random || usage.mockTargets.size > 0) && random.chance(VARIATION.environment))
      return this.#changeEnvironment(parent);
    const reflavoured = random.chance(VARIATION.typeArguments) ? this.#withOtherFlavour(program) : undefined;
    if (reflavoured) return reflavoured;
    const places = placesOf(program).filter(
      ({ node }) =>
        node.slot !== undefined ||
        node.kind === 'array' ||
        'parameters' in node ||
        (node.kind === 'literal' && node.isFree),
    );
    if (places.length === 0) return this.#changeSteps(parent);
    const place = random.pick(places);
    return (
      (random.chance(VARIATION.adjust) ? this.#adjust(program, place, places) : undefined) ??
      this.#regenerate(program, place, places)
    );
  }

  /** The same calls with another kind of value for their type parameters. */
  #withOtherFlavour(start: Program): Program | undefined {
    const isGeneric = ({ slot }: Expr): boolean => slot?.shape === GENERIC;
    if (!hasNode(start, isGeneric)) return undefined;
    let program: Program = {
      ...start,
      flavour: this.#random.pick(this.#programs.flavours.filter((each) => each !== start.flavour)),
    };
    for (let index = 0, places = placesOf(program); index < places.length; index++) {
      const place = places[index]!;
      const { slot, kind } = place.node;
      if (
        !slot ||
        !place.parent ||
        (!isGeneric(place.node) && kind !== 'function') ||
        place.parent.node.kind === 'function'
      )
        continue;
      places = placesOf((program = replaced(program, place, this.#values.for(slot, this.contextOf(program, place)))));
    }
    return program;
  }

  #regenerate(program: Program, place: Place, places: Place[]): Program | undefined {
    const { slot } = place.node;
    if (!slot) return undefined;
    const twins = this.#random.chance(VARIATION.copyValue)
      ? places.filter(({ node }) => node !== place.node && node.slot?.shape === slot.shape && isClosed(node))
      : [];
    return replaced(
      program,
      place,
      twins.length > 0 ? copyOf(this.#random.pick(twins).node) : this.#values.for(slot, this.contextOf(program, place)),
    );
  }

  #adjust(program: Program, place: Place, places: Place[]): Program | undefined {
    const { node } = place;
    const random = this.#random;
    const { scalars } = this.#values;
    if (isFree(node, 'number')) {
      const others = random.chance(VARIATION.copyNumber) ? places.filter((other) => isFree(other.node, 'number')) : [];
      return replaced(
        program,
        place,
        others.length > 1 ? { ...random.pick(others).node } : free(scalars.varyNumber(node.value as number), true),
      );
    }
    if (isFree(node, 'string') && random.chance(VARIATION.relateText)) {
      const others = places.filter((other) => other.node !== node && isFree(other.node, 'string'));
      const other = random.pick(others)?.node as ExprOf<'literal'> | undefined;
      if (other)
        return replaced(program, place, free(scalars.related(node.value as string, other.value as string), true));
    }
    if (isFree(node, 'string') && random.chance(0.8))
      return replaced(program, place, free(scalars.varyString(node.value as string), true));
    if (node.kind === 'array') return this.#adjustArray(program, place, node);
    if (node.kind === 'object') return this.#adjustObject(program, place, node);
    if (this.#programs.isCollaborator(place) && random.chance(0.5)) return this.#programs.hoisted(program, place);
    if ((node.kind === 'call' || node.kind === 'new') && node.parameters) {
      const count = node.items.length - 1;
      const slotAt = (index: number): Field | undefined =>
        node.parameters![index] ?? (node.parameters!.at(-1)?.isRest ? node.parameters!.at(-1) : undefined);
      if (count > 0 && slotAt(count - 1)?.isOptional && random.chance(VARIATION.dropArgument))
        return replaced(program, place, withoutItem(node, count));
      const next = slotAt(count);
      if (next)
        return replaced(program, place, {
          ...node,
          items: [...node.items, this.#values.for(next, this.contextOf(program, place))],
        });
    }
    return undefined;
  }

  #adjustArray(program: Program, place: Place, node: ExprOf<'array'>): Program | undefined {
    const random = this.#random;
    const { items } = node;
    if (!isResizable(node, this.#values)) return undefined;
    const chunks = random.chance(VARIATION.splitChunk) ? this.#split(items) : undefined;
    if (chunks) return replaced(program, place, { ...node, items: chunks });
    const roll = items.length === 0 ? 0 : random.between(0, 4);
    if (roll === 2) return replaced(program, place, withoutItem(node, random.between(0, items.length - 1)));
    if (roll === 3) return replaced(program, place, { ...node, items: random.shuffle(items) });
    if (roll === 4 && random.chance(0.3)) return this.resized(program, place, items.length * 2);
    if (items.length >= LIMITS.listItems) return undefined;
    const item = roll === 4 ? copyOf(random.pick(items)) : this.#newItem(program, place, node);
    return replaced(program, place, { ...node, items: items.toSpliced(random.between(0, items.length), 0, item) });
  }

  /** The same text in one more piece, as a stream may deliver it. */
  #split(items: Expr[]): Expr[] | undefined {
    const index = this.#random.between(0, items.length - 1);
    const item = items[index];
    const text = item?.kind === 'call' ? item.items[1] : item;
    if (!text || !isFree(text, 'string') || items.length >= LIMITS.listItems) return undefined;
    const at = this.#random.between(1, (text.value as string).length - 1);
    const pieces = [(text.value as string).slice(0, at), (text.value as string).slice(at)].map((piece): Expr => {
      const cut = { ...free(piece, true), slot: text.slot };
      return text === item ? cut : { ...item!, items: item!.items.with(1, cut) };
    });
    return items.toSpliced(index, 1, ...pieces);
  }

  #newItem(program: Program, place: Place, node: ExprOf<'array'>): Expr {
    if (node.item) return this.#values.for(node.item, this.contextOf(program, place));
    const model = this.#random.pick(node.items) as Expr | undefined;
    return !model || isFree(model, 'number') ? free(this.#random.between(0, 9)) : copyOf(model);
  }

  #adjustObject(program: Program, place: Place, node: ExprOf<'object'>): Program | undefined {
    const random = this.#random;
    const shape = node.shape === undefined ? undefined : this.#values.shapeOf(node.shape);
    const removable = node.items.flatMap(({ slot }, index) => (!shape || slot?.isOptional ? [index] : []));
    if (removable.length > 0 && random.chance(VARIATION.dropField))
      return replaced(program, place, withoutItem(node, random.pick(removable)));
    const missing = shape?.kind === 'object' ? shape.fields.filter(({ name }) => !node.keys.includes(name)) : [];
    const mentioned = missing.filter(({ name }) => this.#facts.vocabulary.keys.includes(name));
    const isOpen =
      !shape && (node.slot === undefined || this.#values.optionsOf(node.slot.shape).some(({ kind }) => kind === 'any'));
    const index = shape?.kind === 'object' ? shape.index : isOpen && node.slot ? ANY : undefined;
    const field =
      missing.length > 0
        ? random.pick(mentioned.length > 0 && random.chance(VARIATION.mentionedField) ? mentioned : missing)
        : index === undefined
          ? undefined
          : { name: this.#values.key(index === ANY ? 0.4 : 0.05), shape: index, isOptional: true };
    if (!field || node.keys.includes(field.name)) return undefined;
    return replaced(program, place, {
      ...node,
      keys: [...node.keys, field.name],
      items: [...node.items, this.#values.for(field, this.contextOf(program, place))],
    });
  }

  #changeSteps({ program, members, usage }: Parent): Program | undefined {
    const random = this.#random;
    const { steps } = program;
    const index = random.between(0, steps.length - 1);
    const position = random.chance(VARIATION.appendStep) ? steps.length : index + 1;
    const roll = random.between(0, 11);
    if (roll === 0 || steps.length >= LIMITS.steps) return withoutStep(program, index);
    if (roll === 1)
      return {
        ...program,
        steps: steps.toSpliced(position, 0, {
          ...steps[index]!,
          id: nextStepId(steps),
          expr: copyOf(steps[index]!.expr),
        }),
      };
    if (roll === 2 && usage.isLazy)
      return { ...program, steps: steps.with(index, { ...steps[index]!, isDetached: !steps[index]!.isDetached }) };
    if (roll <= 4 && (usage.timers || usage.clock)) return this.#programs.withWait(program, position);
    const followUp = roll <= 9 ? this.#programs.withFollowUp(program, position, members) : undefined;
    if (followUp) return followUp;
    const { subjects } = this.#facts;
    const family = subjects[steps.findLast(({ subject }) => subject !== undefined)!.subject!]!.titles;
    const related = subjects.flatMap(({ titles }, at) => (family.length === 1 || titles[0] === family[0] ? [at] : []));
    return this.#programs.withCall(program, random.pick(related), random.chance(0.3) ? index : position);
  }

  #changeEnvironment({ program, usage }: Parent): Program {
    const random = this.#random;
    if (usage.mockTargets.size > 0 && random.chance(0.7))
      return this.#programs.withStub(program, random.pick([...usage.mockTargets]));
    if (usage.env.size === 0 || (usage.random && random.chance(0.5)))
      return { ...program, random: random.pick(RANDOM_RESULTS) };
    const name = random.pick([...usage.env]);
    return { ...program, env: { ...program.env, [name]: random.pick(this.#valuesFor(name, usage)) } };
  }

  #valuesFor(name: string, { stubs }: AmbientUsage): (string | undefined)[] {
    if (name === 'NODE_ENV' || name === 'MODE') return NODE_ENVS;
    if (BOOLEAN_VARIABLES.includes(name)) return ['1', ''];
    if (MACHINE[name]) return MACHINE[name].values.map(String);
    const value = String((this.#values.scalars.string(name) as ExprOf<'literal'>).value);
    return [value, value, ...ENV_VALUES, ...(stubs.get(variableInput(name)) === undefined ? [] : [undefined])];
  }
}

export function isResizable(node: ExprOf<'array'>, values: Values): boolean {
  if (node.isTuple) return false;
  return (
    node.item !== undefined || !node.slot || !values.optionsOf(node.slot.shape).some(({ kind }) => kind === 'tuple')
  );
}
