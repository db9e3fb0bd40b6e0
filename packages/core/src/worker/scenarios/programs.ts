import type { FileFacts } from '../../shared/facts.ts';
import type { Field, ShapeId } from '../../shared/field.ts';
import {
  literal,
  object,
  placesOf,
  replaced,
  type Expr,
  type Place,
  type Primitive,
  type Program,
} from '../../shared/program.ts';
import type { Random } from '../../shared/random.ts';
import type { Recording } from '../../shared/recording.ts';
import { ACTION_LISTS } from '../../shared/scenarios.ts';
import type { Scout } from '../seams/framework.ts';
import { UNBUILDABLE } from '../search/inputs/context.ts';
import { Programs } from '../search/inputs/programs.ts';
import type { Values } from '../search/inputs/values.ts';
import { Variations } from '../search/inputs/vary.ts';
import { wasCalled } from '../search/refine/assertions.ts';

/** Most of what a screen does lies a few actions away from typical inputs, so many new scenarios start from those. */
const FROM_TYPICAL = 0.5;
const OTHER_VARIANT = 0.3;
const VARIANTS = 4;
const FIRST_ACTIONS = [1, 1, 2, 2, 3];
const FURTHER_ACTION = 0.25;
const MAX_ACTIONS = 5;
/** A subject's first scenarios take the typical action once, twice and so on, as in opening a form and submitting it. */
const USUAL_RUNS = 3;
/** A large screen offers more actions than are worth a run each. */
const MAX_OFFERS = 40;

type ActionFields = Record<string, Primitive>;

/** A scenario holds all that happens in a test, so a program is one step. */
export class ScenarioPrograms extends Programs {
  readonly #facts: FileFacts;
  readonly #values: Values;
  readonly #random: Random;
  readonly #first = new Map<number, Program[]>();
  /** By subject, the keys of the actions that have been queued. */
  readonly #known = new Map<number, Set<string>>();
  /** What the latest run offered. It counts only if that run went well. */
  #offers = new Map<string, ActionFields>();
  /** The shapes of the functions that some run has called. */
  readonly #called = new Set<ShapeId>();
  readonly #queue: Program[] = [];

  constructor(facts: FileFacts, values: Values, random: Random) {
    super(facts, values, random);
    this.#facts = facts;
    this.#values = values;
    this.#random = random;
  }

  /** For the run that is about to start. */
  scoutFor(subject: number): Scout | undefined {
    const known = this.#known.get(subject) ?? this.#known.set(subject, new Set()).get(subject)!;
    const offers = (this.#offers = new Map());
    if (known.size >= MAX_OFFERS) return undefined;
    return { knows: (key) => known.has(key) || offers.has(key), offer: (key, fields) => void offers.set(key, fields) };
  }

  override noteRun({ program, observations }: Recording): void {
    // Another reply of a function matters only in a run that calls it.
    for (const each of observations) {
      const node = each && wasCalled(each) && 'node' in each.target ? each.target.node : undefined;
      if (!node?.slot || this.#called.has(node.slot.shape)) continue;
      this.#called.add(node.slot.shape);
      const place = placesOf(program).find((other) => other.node === node);
      if (place) this.#queue.push(...this.#otherOptionsAt(program, place));
    }
    const known = this.#known.get(program.steps[0]!.subject!);
    for (const [key, fields] of this.#offers) {
      const longer =
        known!.size < MAX_OFFERS ? this.#withItem(program, (item) => this.#actionOf(item, fields)) : undefined;
      if (!longer) break;
      known!.add(key);
      this.#queue.push(longer);
    }
    this.#offers.clear();
  }

  /** Chance alone would try some of a subject's states and actions many times, and others never. */
  override due(): Program | undefined {
    return [...this.#first.values()].find((programs) => programs.length > 0)?.shift() ?? this.#queue.shift();
  }

  override fresh(index: number, isPlain = false): Program {
    const random = this.#random;
    if (!this.#first.has(index)) this.#first.set(index, this.#firstScenarios(index));
    const first = isPlain ? undefined : this.#first.get(index)!.shift();
    if (first) return first;
    if (isPlain || !random.chance(FROM_TYPICAL))
      return super.withCall({ steps: [], flavour: isPlain ? 'number' : 'string' }, index, 0, isPlain);
    let program = this.typical(index, random.chance(OTHER_VARIANT) ? random.between(1, VARIANTS) : 0);
    for (let count = random.pick(FIRST_ACTIONS); count > 0; count--) program = this.withAction(program) ?? program;
    return program;
  }

  /** The typical scenario with each other option for one of its parts, such as a hook that is loading, and with actions. */
  #firstScenarios(index: number): Program[] {
    const { shapes, subjects } = this.#facts;
    const typical = this.#values.attempt(() => this.typical(index));
    if (!typical || shapes[subjects[index]!.drive!.scenario]!.kind !== 'object') return [];
    const parts = placesOf(typical).filter(({ parent }) => parent?.node === typical.steps[0]!.expr.items[1]);
    const states = parts.flatMap((place) => this.#otherOptionsAt(typical, place));
    const runs: Program[] = [];
    for (let next; runs.length < USUAL_RUNS && (next = this.withAction(runs.at(-1) ?? typical, true));) runs.push(next);
    const item = this.#actionListOf(index)?.item;
    const kinds = item && shapes[item.shape]!;
    const others = (kinds?.kind === 'union' ? [...new Set(kinds.options)] : []).flatMap(
      (shape) => this.#withItem(typical, () => this.#typicalValue(typical, { ...item!, shape })) ?? [],
    );
    return [...states, ...runs, ...(others.length > 1 ? others : [])];
  }

  #otherOptionsAt(program: Program, place: Place): Program[] {
    const { slot } = place.node;
    const shape = slot && this.#facts.shapes[slot.shape]!;
    const options = shape?.kind === 'union' && shape.isOrdered ? shape.options.slice(1) : [];
    return options.flatMap((option) => {
      const value = this.#values.attempt(() => this.#typicalValue(program, { ...slot!, shape: option }));
      return value ? [replaced(program, place, value)] : [];
    });
  }

  #actionOf(item: Field, fields: ActionFields): Expr {
    const { shapes } = this.#facts;
    const kinds = shapes[item.shape]!;
    const id = kinds.kind === 'union' ? kinds.options[0]! : item.shape;
    const shape = shapes[id]!;
    const given = shape.kind === 'object' ? shape.fields.filter(({ name }) => name in fields) : [];
    return {
      ...object(
        given.map((slot) => [slot.name, { ...literal(fields[slot.name]), slot }]),
        id,
      ),
      slot: item,
    };
  }

  #actionListOf(subject: number): { field: Field; item: Field } | undefined {
    const { shapes, subjects } = this.#facts;
    const shape = shapes[subjects[subject]!.drive!.scenario]!;
    const field = shape.kind === 'object' ? shape.fields.find(({ name }) => ACTION_LISTS.includes(name)) : undefined;
    const list = field && shapes[field.shape]!;
    return list?.kind === 'array' ? { field: field!, item: { name: field!.name, shape: list.item } } : undefined;
  }

  #typicalValue({ flavour }: Program, slot: Field): Expr {
    const typical = this.#values.typical(flavour, 0);
    return typical.finish(typical.for(slot));
  }

  /** The scenario with one more action at its end, if it can take one. */
  withAction(program: Program, isTypical = false): Program | undefined {
    return this.#withItem(program, (item) =>
      isTypical ? this.#typicalValue(program, item) : this.#values.for(item, this.contextAt(program, 0)),
    );
  }

  #withItem(program: Program, make: (item: Field) => Expr): Program | undefined {
    const step = program.steps[0]!;
    const scenario = step.expr.items[1]!;
    const list = this.#actionListOf(step.subject!);
    if (scenario.kind !== 'object' || !list) return undefined;
    const { field, item } = list;
    const entries = new Map(scenario.keys.map((key, at): [string, Expr] => [key, scenario.items[at]!]));
    const earlier = entries.get(field.name)?.items ?? [];
    const action = this.#values.attempt(() => make(item));
    if (!action || earlier.length >= MAX_ACTIONS) return undefined;
    entries.set(field.name, { kind: 'array', items: [...earlier, action], item, slot: field });
    const items = step.expr.items.with(1, { ...object([...entries], scenario.shape), slot: scenario.slot });
    return { ...program, steps: [{ ...step, expr: { ...step.expr, items } }] };
  }

  override withCall(): Program {
    throw UNBUILDABLE;
  }

  override withWait(): Program {
    throw UNBUILDABLE;
  }

  override withFollowUp(): undefined {
    return undefined;
  }
}

export class ScenarioVariations extends Variations {
  readonly #programs: ScenarioPrograms;
  readonly #random: Random;

  constructor(facts: FileFacts, values: Values, programs: ScenarioPrograms, random: Random) {
    super(facts, values, programs, random);
    this.#programs = programs;
    this.#random = random;
  }

  override of(parent: Parameters<Variations['of']>[0]): Program {
    const longer = this.#random.chance(FURTHER_ACTION) ? this.#programs.withAction(parent.program) : undefined;
    const varied = longer ?? super.of(parent);
    return { ...varied, steps: varied.steps.slice(-1).map((step) => ({ ...step, isDetached: false })) };
  }
}
