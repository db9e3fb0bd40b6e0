import { ANY, isSwitch, NEVER, type FileFacts, type ObjectShape, type Signature } from '../../../shared/facts.ts';
import type { Field, ShapeId } from '../../../shared/field.ts';
import {
  free,
  get,
  isClosed,
  nextStepId,
  placesOf,
  replaced,
  rootIndexOf,
  variable,
  type Expr,
  type Place,
  type Program,
  type Step,
} from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import type { Recording } from '../../../shared/recording.ts';
import type { Member } from '../run/reflect.ts';
import { WAITS_MS } from '../samples/scalars.ts';
import { LIMITS, VARIATION } from '../tuning.ts';
import { UNBUILDABLE, type ValueContext } from './context.ts';
import { Fitting } from './fitting.ts';
import { Roles } from './roles.ts';
import type { Values } from './values.ts';

/** What type parameters may stand for. Numbers read best, and so come most often. */
const FLAVOURS = ['number', 'number', 'number', 'number', 'string', 'object', 'nested', 'any'] as const;
/** Code that calls these looks inside whatever it is given. */
const INSPECTS = /^(isArray|Proxy|revocable|ownKeys|getPrototypeOf|getOwnPropertyDescriptors?|structuredClone)$/;
const TYPICAL_FLAVOURS = ['number', 'number', 'string', 'object'] as const;
const UNTYPED: Signature = {
  parameters: [
    { name: 'value', shape: ANY },
    { name: 'other', shape: ANY, isOptional: true },
  ],
  returns: ANY,
};

/** By step id, what could be called on its result at run time. The empty key stands for the result itself. */
export type Members = Map<number, Member[]>;

/** Builds whole programs, and the steps that extend them. */
export class Programs {
  readonly flavours: readonly Program['flavour'][];
  readonly #facts: FileFacts;
  readonly #values: Values;
  readonly #random: Random;
  readonly #switches: number[];
  /** The file's only subject is a switch, and the others are its users, which reach its code only after that call. */
  readonly #entry: number | undefined;
  readonly #memberSubjects = new Map<string, number>();

  constructor(facts: FileFacts, values: Values, random: Random) {
    this.#facts = facts;
    this.#values = values;
    this.#random = random;
    const inspects = facts.vocabulary.calls?.some((name) => INSPECTS.test(name));
    this.flavours = inspects ? [...FLAVOURS, 'nested', 'nested', 'nested', 'nested', 'any'] : FLAVOURS;
    this.#switches = facts.subjects.flatMap((subject, index) => (isSwitch(subject, facts.shapes) ? [index] : []));
    const own = facts.subjects.flatMap(({ fn }, index) => (fn >= 0 ? [index] : []));
    this.#entry = own.length === 1 && this.#switches.includes(own[0]!) ? own[0] : undefined;
    facts.subjects.forEach(({ receiver, titles, use }, index) => {
      if (receiver !== undefined)
        this.#memberSubjects.set(`${this.#objectOf(receiver)?.name}.${titles.at(-1)}.${use}`, index);
    });
  }

  /** Told of each program that has just run well. */
  noteRun(_recording: Recording): void {}

  /** A program that is worth a run before any is left to chance. */
  due(): Program | undefined {
    return undefined;
  }

  contextAt(program: Program, position: number, isPlain = false): ValueContext {
    const { steps, flavour } = program;
    const scope = steps.slice(0, position).flatMap((step) => {
      const shape = this.resultOf(step);
      // A primitive result is not offered as a variable, since a literal is easier to read.
      const isPlainData =
        shape === undefined ||
        this.#values.optionsOf(shape).every(({ kind }) => ['constant', 'number', 'string', 'boolean'].includes(kind));
      return isPlainData ? [] : [{ expr: variable(step.id), shape }];
    });
    const inputsOf = (expr: Expr): Expr[] =>
      expr.items.flatMap((item) => (item.kind === 'function' ? [] : [item, ...inputsOf(item)]));
    const earlier = steps
      .slice(0, position)
      .flatMap(({ expr }) => inputsOf(expr))
      .filter((expr) => expr.slot && isClosed(expr));
    return { scope, earlier, flavour, depth: 0, isPlain, lengths: {}, roles: () => Roles.of(program) };
  }

  resultOf({ expr, isDetached }: Step): ShapeId | undefined {
    const id = (expr.kind === 'call' || expr.kind === 'new' ? expr.returns : undefined) ?? expr.slot?.shape;
    const shape = id === undefined ? undefined : this.#values.shapeOf(id);
    return shape?.kind === 'builtin' && shape.name.startsWith('Promise') && !isDetached ? shape.arguments[0] : id;
  }

  /** Whether two steps yield values that can stand in for each other. */
  isSameKind(a: Step, b: Step): boolean {
    const [first, second] = [a, b].map((step) => this.#objectOf(this.resultOf(step) ?? NEVER));
    return first?.name !== undefined ? first.name === second?.name : a.subject !== undefined && a.subject === b.subject;
  }

  /** Names an object that was made inline, so that other steps can use it too. */
  hoisted(program: Program, place: Place): Program | undefined {
    const position = rootIndexOf(place);
    if (position >= program.steps.length || program.steps.length >= LIMITS.steps || !this.isCollaborator(place))
      return undefined;
    const id = nextStepId(program.steps);
    const { steps, ...rest } = replaced(program, place, variable(id));
    return { ...rest, steps: steps.toSpliced(position, 0, { id, expr: place.node }) };
  }

  /** An object of the project's own that is made inline, outside any callback. */
  isCollaborator({ node, parent }: Place): boolean {
    const isInCallback = (place: Place | undefined): boolean =>
      place !== undefined && (place.node.kind === 'function' || isInCallback(place.parent));
    const made = (node.kind === 'new' || node.kind === 'call') && node.slot ? node.returns : undefined;
    return made !== undefined && parent !== undefined && !isInCallback(parent) && this.#objectOf(made) !== undefined;
  }

  /** The call that a person would write first. Further variants are for code that refuses it. */
  typical(subject: number, variant = 0): Program {
    const program = this.#typicalCall(subject, variant);
    return this.#entry === undefined || this.#entry === subject
      ? program
      : this.withCall(program, this.#entry, 0, true);
  }

  #typicalCall(subject: number, variant: number): Program {
    const { target, receiver, titles, use, signatures, drive } = this.#facts.subjects[subject]!;
    const flavour = TYPICAL_FLAVOURS[(variant + (drive ? 2 : 0)) % TYPICAL_FLAVOURS.length]!;
    const typical = this.#values.typical(flavour, variant);
    const callee = target ?? get(variable(0), titles.at(-1)!);
    const isBare = ({ parameters }: Signature): boolean => parameters.length === 0;
    const signature = typical.ranked(signatures.toSorted((a, b) => Number(isBare(a)) - Number(isBare(b))))[0]!;
    // The call's own arguments get the first choice of values.
    const expr: Expr =
      use === 'get'
        ? { ...callee }
        : use === 'set'
          ? { kind: 'set', key: titles.at(-1)!, items: [callee.items[0]!, typical.for(signature.parameters[0]!)] }
          : typical.invoke(callee, signature, use === 'new', titles.at(-2));
    if (target) return typical.finish({ steps: [{ id: 0, expr, subject }], flavour });
    const shape = this.#objectOf(receiver!);
    if (!shape || shape.producers.length === 0) throw UNBUILDABLE;
    const made = typical.produce(typical.ranked(shape.producers)[0]!);
    const instance = { ...made, slot: { name: shape.name ?? 'instance', shape: receiver! } };
    return typical.finish({
      steps: [
        { id: 0, expr: instance },
        { id: 1, expr, subject },
      ],
      flavour,
    });
  }

  /** The typical value for a place, given the values that the rest of the program has. A later `copy` is another one. */
  typicalAt(program: Program, place: Place, variant = 0, copy = 0): Expr | undefined {
    const { node, parent } = place;
    if (!node.slot) return undefined;
    const around: Place[] = [];
    for (let outer = parent; outer; outer = outer.parent) around.push(outer);
    const holder = around.find((outer) => outer.node.kind !== 'array')?.node;
    const callee = holder?.kind === 'call' ? holder.items[0] : undefined;
    const typical = this.#values.typical(program.flavour, variant, Roles.of(program, node));
    const site = {
      depth: Math.min(around.length, LIMITS.leanDepth),
      owners: holder?.kind === 'object' && holder.slot ? [holder.slot.name] : [],
      callee: callee?.kind === 'get' ? callee.key : callee?.kind === 'import' ? callee.of.local : undefined,
      isReply: around.some((outer) => outer.node.kind === 'function'),
      copy: [place, ...around].reduce((sum, each) => sum + (each.parent?.node.kind === 'array' ? each.index : 0), copy),
    };
    return this.#values.attempt(() => typical.finish(typical.for(node.slot!, site)));
  }

  /** Gives a mock target a reply that works, and that agrees with the program's arguments. */
  withTypicalStub(program: Program, mockTarget: number, variant = 0): Program {
    const slot = this.#slotOfStub(program, mockTarget);
    const typical = this.#values.typical(program.flavour, variant, Roles.of(program));
    const stub = typical.finish(typical.for(slot, { depth: 2, owners: ['mock'] }));
    return { ...program, stubs: { ...program.stubs, [mockTarget]: stub } };
  }

  /** A new program that ends in a call of the subject. */
  fresh(subject: number, isPlain = false): Program {
    if (isPlain) return this.typical(subject, this.#values.anyVariant());
    const random = this.#random;
    // A subject that takes and returns nothing, such as `enablePlugin()`, can be observed only through later calls.
    const isForSwitch = this.#switches.includes(subject) && random.chance(0.9);
    const index = isForSwitch ? random.between(0, this.#facts.subjects.length - 1) : subject;
    const { receiver } = this.#facts.subjects[index]!;
    let program: Program = { steps: [], flavour: random.pick(this.flavours) };
    const first = isForSwitch
      ? subject
      : (this.#entry ?? (random.chance(0.6) ? undefined : random.pick(this.#switches)));
    if (first !== undefined && first !== index) program = this.withCall(program, first, 0);
    if (receiver === undefined) {
      const sibling = random.chance(0.85) ? undefined : this.#siblingOf(index);
      if (sibling !== undefined) program = this.withCall(program, sibling, program.steps.length);
      program = this.withCall(program, index, program.steps.length);
      const shared = this.#withCollaboratorNamed(program);
      if (shared === program) return program;
      // The object that a function is given may need a call before, to set it up, or after, to observe it.
      return this.withFollowUp(shared, shared.steps.length - random.between(0, 1), new Map()) ?? program;
    }
    const shape = this.#objectOf(receiver);
    if (!shape || shape.producers.length === 0) throw UNBUILDABLE;
    const producer = random.chance(0.5) ? shape.producers[0]! : random.pick(shape.producers);
    const made = this.#values.produce(producer, this.contextAt(program, 0));
    program = {
      ...program,
      steps: [
        ...program.steps,
        { id: program.steps.length, expr: { ...made, slot: { name: shape.name ?? 'instance', shape: receiver } } },
      ],
    };
    program = this.#withCollaboratorNamed(program);
    for (let count = random.pick([0, 0, 0, 1, 1, 2]); count > 0; count--)
      program = this.withFollowUp(program, program.steps.length, new Map()) ?? program;
    program = this.withCall(program, index, program.steps.length);
    // A method with no result needs a later call to observe its effect.
    const isSilent = this.#values.shapeOf(this.resultOf(program.steps.at(-1)!) ?? NEVER).kind === 'constant';
    return (isSilent && random.chance(0.6) && this.withFollowUp(program, program.steps.length, new Map())) || program;
  }

  /** Inserts a call of a subject. A member needs an instance among the earlier steps. */
  withCall(program: Program, index: number, position: number, isPlain = false): Program {
    const { target, receiver, titles, use, signatures } = this.#facts.subjects[index]!;
    const context = this.contextAt(program, position, isPlain);
    const owner = target
      ? undefined
      : program.steps
          .slice(0, position)
          .find((step) =>
            [step.expr.slot?.shape === receiver ? receiver : undefined, this.resultOf(step)].some(
              (shape) => shape !== undefined && this.#objectOf(shape)?.name === this.#objectOf(receiver!)?.name,
            ),
          );
    if (!target && !owner) throw UNBUILDABLE;
    const callee = target ?? get(variable(owner!.id), titles.at(-1)!);
    // The overload with the most parameters tends to reach the most.
    const signature = this.#random.weighted(
      signatures,
      ({ parameters }) => 1 + parameters.filter(({ isOptional }) => !isOptional).length ** 2,
    );
    const expr: Expr =
      use === 'get'
        ? { ...callee }
        : use === 'set'
          ? this.#assignment(callee.items[0]!, signature.parameters[0]!, context)
          : this.#values.invoke(callee, signature, use === 'new', context);
    return insert(program, position, { expr, subject: index });
  }

  /** Inserts a call on, or of, what an earlier step returned. */
  withFollowUp(program: Program, position: number, members: Members): Program | undefined {
    const random = this.#random;
    const readings = program.steps
      .slice(0, position)
      .flatMap(({ id }) => (members.get(id) ?? []).flatMap(({ reading }) => reading?.(variable(id)) ?? []));
    if (readings.length > 0 && random.chance(VARIATION.reading))
      return insert(program, position, { expr: random.pick(readings) });
    const methodsOf = ({ id }: Step): Member[] => members.get(id)?.filter(({ reading }) => !reading) ?? [];
    const offers = program.steps
      .slice(0, position)
      .filter(
        (step) => (methodsOf(step).length > 0 && this.#isOpenToAnyCall(step)) || this.#usableFields(step).length > 0,
      );
    if (offers.length === 0) return undefined;
    const step = random.chance(0.35) ? offers.at(-1)! : random.pick(offers);
    const context = this.contextAt(program, position);
    const shapeId = this.resultOf(step);
    const shape = shapeId === undefined ? undefined : this.#objectOf(shapeId);
    const isOptional = shapeId !== undefined && this.#values.optionsOf(shapeId).some(({ kind }) => kind === 'constant');
    const member = (key: string): Expr => ({ ...get(variable(step.id), key), isOptional }) as Expr;
    const fields = this.#usableFields(step);

    return this.#values.attempt(() => {
      if (fields.length === 0) {
        const { key, fn, takesArguments } = random.pick(methodsOf(step));
        const field = shape?.fields.find(({ name }) => name === key);
        const declared = key === '' ? shape : field && this.#objectOf(field.shape);
        const signature =
          random.pick(declared?.calls ?? []) ??
          this.#facts.untyped?.signatures[fn] ??
          (takesArguments ? UNTYPED : { parameters: [], returns: ANY });
        const subject = this.#facts.subjects.findIndex(
          (each) => fn >= 0 && each.fn === fn && each.receiver !== undefined,
        );
        const expr = this.#values.invoke(
          key === '' ? variable(step.id) : member(key),
          withFirstArgument(signature),
          false,
          context,
        );
        return insert(program, position, { expr, subject: subject === -1 ? undefined : subject });
      }
      const field = random.pick(fields);
      const calls = this.#objectOf(field.shape)?.calls ?? [];
      const use = calls.length > 0 ? 'call' : 'set';
      const expr =
        use === 'call'
          ? this.#values.invoke(member(field.name), random.pick(calls), false, context)
          : this.#assignment(variable(step.id), field, context);
      return insert(program, position, {
        expr,
        subject: this.#memberSubjects.get(`${shape?.name}.${field.name}.${use}`),
      });
    });
  }

  withWait(program: Program, position: number): Program {
    const numbers = this.#facts.vocabulary.numbers.filter((value) => value >= 10 && Number.isSafeInteger(value));
    const ms = this.#random.pick(numbers.length > 0 && this.#random.chance(0.3) ? numbers : WAITS_MS);
    return insert(program, position, { expr: { kind: 'wait', items: [free(ms)] } });
  }

  withStub(program: Program, mockTarget: number, isPlain = false): Program {
    if (isPlain) return this.withTypicalStub(program, mockTarget, this.#values.anyVariant());
    const slot = this.#slotOfStub(program, mockTarget);
    return {
      ...program,
      stubs: {
        ...program.stubs,
        [mockTarget]: this.#values.for(slot, { ...this.contextAt(program, 0), depth: 2 }),
      },
    };
  }

  /** Gives the values in a program that people wrote their slots, and fills its holes. */
  fitted(program: Program): Program {
    const typical = this.#values.typical(program.flavour);
    const fitting = new Fitting(this.#values.shapes, typical);
    const steps = program.steps.map((step) => {
      const { expr, subject } = step;
      const signatures = this.#facts.subjects[subject ?? -1]?.signatures;
      return { ...step, expr: signatures ? fitting.call(expr, signatures) : fitting.value(expr, expr.slot) };
    });
    const stubs = Object.entries(program.stubs ?? {}).map(([mockTarget, stub]) => [
      mockTarget,
      fitting.value(stub, this.#slotOfStub(program, Number(mockTarget))),
    ]);
    return typical.finish({ ...program, steps, stubs: Object.fromEntries(stubs) as Program['stubs'] });
  }

  #slotOfStub({ steps }: Program, mockTarget: number): Field {
    const { name, path, shape, shapeFor } = this.#facts.mockTargets[mockTarget]!;
    const { titles = [] } =
      this.#facts.subjects[steps.findLast((step) => step.subject !== undefined)?.subject ?? -1] ?? {};
    return {
      name: path.findLast((key) => /^\w+$/.test(key) && !/^(default|new)$/.test(key)) ?? name,
      shape: shapeFor?.[titles.join('.')] ?? shape,
    };
  }

  #withCollaboratorNamed(program: Program): Program {
    const places = this.#random.chance(0.5) ? placesOf(program).filter((place) => this.isCollaborator(place)) : [];
    return (places.length > 0 && this.hoisted(program, this.#random.pick(places))) || program;
  }

  #assignment(owner: Expr, field: Field, context: ValueContext): Expr {
    return { kind: 'set', key: field.name, items: [owner, this.#values.for(field, { ...context, depth: 1 })] };
  }

  /** Calling the members that were found at run time would not be a type error. */
  #isOpenToAnyCall(step: Step): boolean {
    const id = this.resultOf(step);
    if (this.#facts.untyped || id === undefined) return this.#facts.untyped !== undefined || step.expr.kind === 'call';
    return this.#values
      .optionsOf(id)
      .some((shape) =>
        shape.kind === 'object'
          ? shape.calls.length > 0
          : shape.kind === 'any' || shape.kind === 'generic' || shape.kind === 'builtin',
      );
  }

  #usableFields(step: Step): Field[] {
    const id = this.resultOf(step);
    const shape = id === undefined ? undefined : this.#objectOf(id);
    if (!shape || shape.calls.length > 0) return [];
    return shape.fields.filter(
      (field) =>
        (!field.isOptional && this.#objectOf(field.shape)?.calls.length) ||
        this.#memberSubjects.has(`${shape.name}.${field.name}.set`),
    );
  }

  #objectOf(id: ShapeId): ObjectShape | undefined {
    return this.#values.optionsOf(id).find((option) => option.kind === 'object');
  }

  /** Another subject whose call may prepare this one's: its result, or the state of the object that they share. */
  #siblingOf(index: number): number | undefined {
    const { subjects } = this.#facts;
    const { titles } = subjects[index]!;
    const callable = subjects.flatMap((other, at) => (other.target && other.use !== 'get' ? [at] : []));
    const related = callable.filter((at) => titles.length > 1 && subjects[at]!.titles[0] === titles[0]);
    return this.#random.pick(related.length > 0 ? related : callable);
  }
}

/** A returned function typed `(...args)` usually has the parameters of one that was passed in, and needs the first. */
function withFirstArgument(signature: Signature): Signature {
  const [first] = signature.parameters;
  if (!first?.isRest) return signature;
  const shape = first.shape === NEVER ? ANY : first.shape;
  return {
    ...signature,
    parameters: [
      { name: 'value', shape },
      { ...first, shape },
    ],
  };
}

function insert(program: Program, position: number, step: Omit<Step, 'id'>): Program {
  return { ...program, steps: program.steps.toSpliced(position, 0, { ...step, id: nextStepId(program.steps) }) };
}
