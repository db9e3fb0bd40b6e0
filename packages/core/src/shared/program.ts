import type { Field, ShapeId } from './field.ts';

export type Primitive = string | number | boolean | bigint | null | undefined;

/** An export of a project file, or of a package. */
export interface Import {
  /** An absolute path for a project file, otherwise the specifier as the source writes it. */
  from: string;
  /** `default`, `*` or the exported name. */
  name: string;
  local: string;
}

type Node =
  /** `isFree`: any value of its type would do. `isOdd`: made by the search, not chosen to look natural. */
  | { kind: 'literal'; value: Primitive; isFree?: boolean; isOdd?: boolean; isHole?: boolean }
  | { kind: 'regexp'; source: string; flags: string }
  | { kind: 'global'; name: string }
  | { kind: 'import'; of: Import }
  | { kind: 'variable'; step: number }
  | { kind: 'parameter'; name: string }
  | { kind: 'array'; item?: Field; isTuple?: boolean }
  | { kind: 'object'; keys: string[]; shape?: ShapeId }
  /** Items: the owner. */
  | { kind: 'get'; key: string; isOptional?: boolean }
  /** Items: the owner and the value. */
  | { kind: 'set'; key: string }
  /** Items: the callee, then the arguments. `returns` is known for calls into the project. */
  | { kind: 'call' | 'new'; parameters?: Field[]; returns?: ShapeId; typeArgument?: string }
  /** Items: the result (or what it throws), then a default for the first parameter. Both may be absent. `isUnused`: only there to fill its slot. */
  | {
      kind: 'function';
      parameters: Field[];
      throws?: boolean;
      isAsync?: boolean;
      returnsThis?: boolean;
      isUnused?: boolean;
    }
  | { kind: 'operator'; operator: '+' | '-' | '*' | '>' | '===' }
  /** Items: a value of the wrong type, there to reach a run-time guard. */
  | { kind: 'escape' }
  /** Items: a mock with only the members that the code uses. */
  | { kind: 'partial' }
  /** Items: an array, whose elements an async generator yields. */
  | { kind: 'stream' }
  /**
   * Code of any other form. `run` is a function of the items' values; in `print`, `$0` stands for the first item.
   * `isInTurn`: as a mock's result, its items are the replies to one call after another.
   */
  | { kind: 'snippet'; run: string; print: string; isInTurn?: boolean }
  /** A function that the source gave to a mock as it loaded. `path` leads to it from the list of the mock's calls. */
  | { kind: 'handed'; name: string; mockTarget: number; path: string[] }
  /** A function that loads the source afresh, and resolves to one of its exports. */
  | { kind: 'reload'; name: string; of: Import }
  /** Items: the milliseconds that pass on the fake clock. */
  | { kind: 'wait' };

/** An immutable expression tree. A node with a `slot` can be replaced by any other value for that slot. */
export type Expr = Node & {
  items: Expr[];
  slot?: Field;
  /** A top-level statement that its code needs. In it, `$0` stands for the first item. */
  declaration?: string;
  /** Allowed by the types, but probably not what the code was written for. */
  isAtypical?: boolean;
  /** The value that a person would write for its slot, and so not what a test is about. */
  isTypical?: boolean;
};
export type ExprOf<Kind extends Node['kind']> = Expr & { kind: Kind };

export interface Step {
  id: number;
  expr: Expr;
  /** The index of the subject that this step calls, if it calls one. */
  subject?: number;
  /** Leave a returned promise or iterator as it is. */
  isDetached?: boolean;
  /** Look at how the result prints itself, not at its fields. */
  isPrinted?: boolean;
}

/** A short script: construct, call, call again. What it shows becomes a test's assertions. */
export interface Program {
  steps: Step[];
  /** What unconstrained type parameters stand for, so that all values of one `T` agree. */
  flavour: 'number' | 'string' | 'object' | 'nested' | 'any';
  random?: number;
  env?: Record<string, string | undefined>;
  /** What stands in for each effect, by the index of its mock target. */
  stubs?: Record<number, Expr>;
}

const NONE: Expr[] = [];

export const literal = (value: Primitive): Expr => ({ kind: 'literal', value, items: NONE });
export const free = (value: Primitive, isOdd = false): Expr => ({
  kind: 'literal',
  value,
  isFree: true,
  isOdd,
  items: NONE,
});
/** In an example, a value that could not be taken over. A typical one takes its place. */
export const HOLE: Expr = { kind: 'literal', value: undefined, isHole: true, items: NONE };
export const globalName = (name: string): Expr => ({ kind: 'global', name, items: NONE });
export const imported = (of: Import): Expr => ({ kind: 'import', of, items: NONE });
export const variable = (step: number): Expr => ({ kind: 'variable', step, items: NONE });
export const parameter = (name: string): Expr => ({ kind: 'parameter', name, items: NONE });
export const get = (owner: Expr, key: string): Expr => ({ kind: 'get', key, items: [owner] });
export const call = (callee: Expr, ...args: Expr[]): Expr => ({ kind: 'call', items: [callee, ...args] });
export const construct = (name: string, ...args: Expr[]): Expr => ({ kind: 'new', items: [globalName(name), ...args] });
export const object = (entries: [string, Expr][], shape?: ShapeId): Expr => ({
  kind: 'object',
  keys: entries.map(([key]) => key),
  items: entries.map(([, value]) => value),
  shape,
});

/** An instance whose constructor leaves these fields unset. */
export const withFields = (made: Expr, fields: Expr): Expr =>
  ({ ...call(get(globalName('Object'), 'assign'), made, fields), returns: (made as ExprOf<'new'>).returns }) as Expr;

export function someNode(expr: Expr, wanted: (node: Expr) => boolean): boolean {
  return wanted(expr) || expr.items.some((item) => someNode(item, wanted));
}

export function rootsOf(program: Program): Expr[] {
  return [...program.steps.map(({ expr }) => expr), ...Object.values(program.stubs ?? {})];
}

export function hasNode(program: Program, wanted: (node: Expr) => boolean): boolean {
  return rootsOf(program).some((root) => someNode(root, wanted));
}

export function sizeOf(program: Program): number {
  const count = (sum: number, { items }: Expr): number => items.reduce(count, sum + 1);
  return rootsOf(program).reduce(count, 0);
}

export function copyOf(expr: Expr): Expr {
  return { ...expr, items: expr.items.map(copyOf) };
}

/** Needs no variable or parameter, so it can move to any program. */
export function isClosed(expr: Expr, bound: string[] = []): boolean {
  if (expr.kind === 'variable') return false;
  if (expr.kind === 'parameter') return bound.includes(expr.name);
  const inner = expr.kind === 'function' ? [...bound, ...expr.parameters.map(({ name }) => name)] : bound;
  return expr.items.every((item) => isClosed(item, inner));
}

/** A node with the way to it. */
export interface Place {
  node: Expr;
  parent?: Place;
  /** Its index among its parent's items, or among the program's roots. */
  index: number;
}

export function placesOf(program: Program): Place[] {
  const places: Place[] = rootsOf(program).map((node, index) => ({ node, index }));
  for (const parent of places) parent.node.items.forEach((node, index) => places.push({ node, parent, index }));
  return places;
}

export function rootIndexOf(place: Place): number {
  return place.parent ? rootIndexOf(place.parent) : place.index;
}

/** A copy of `program` with `node` in `place`, keeping the slot of what it replaces. */
export function replaced(program: Program, place: Place, replacement: Expr): Program {
  const node = replacement.slot === place.node.slot ? replacement : { ...replacement, slot: place.node.slot };
  const { parent, index } = place;
  if (parent) return replaced(program, parent, { ...parent.node, items: parent.node.items.with(index, node) });
  const { steps, stubs = {} } = program;
  if (index < steps.length) return { ...program, steps: steps.with(index, { ...steps[index]!, expr: node }) };
  return { ...program, stubs: { ...stubs, [Object.keys(stubs)[index - steps.length]!]: node } };
}

/** The same code, whatever slots it fills. */
export function isSameExpr(a: Expr, b: Expr): boolean {
  const headOf = (expr: Expr): unknown =>
    expr.kind === 'literal'
      ? expr.value
      : expr.kind === 'object'
        ? expr.keys.join()
        : expr.kind === 'import'
          ? expr.of.local
          : 'key' in expr
            ? expr.key
            : 'name' in expr
              ? expr.name
              : 'step' in expr
                ? expr.step
                : expr.kind;
  return (
    a.kind === b.kind &&
    a.items.length === b.items.length &&
    Object.is(headOf(a), headOf(b)) &&
    a.items.every((item, index) => isSameExpr(item, b.items[index]!))
  );
}

/** A copy of `program` with a copy of `replacement` for each node in a slot that `isMatch` accepts. */
export function replacedEverywhere(program: Program, isMatch: (node: Expr) => boolean, replacement: Expr): Program {
  const visit = (node: Expr): Expr =>
    node.slot && isMatch(node)
      ? { ...copyOf(replacement), slot: node.slot }
      : { ...node, items: node.items.map(visit) };
  return {
    ...program,
    steps: program.steps.map((step) => ({ ...step, expr: { ...step.expr, items: step.expr.items.map(visit) } })),
  };
}

/** Drops a step, unless a later one uses its result. */
export function withoutStep(program: Program, index: number): Program | undefined {
  const { id } = program.steps[index]!;
  const steps = program.steps.toSpliced(index, 1);
  const isUsed = hasNode(program, (node) => node.kind === 'variable' && node.step === id);
  return isUsed || !steps.some(({ subject }) => subject !== undefined) ? undefined : { ...program, steps };
}

export function withoutItem(expr: Expr, index: number): Expr {
  const items = expr.items.toSpliced(index, 1);
  return expr.kind === 'object' ? { ...expr, items, keys: expr.keys.toSpliced(index, 1) } : { ...expr, items };
}

export function nextStepId(steps: Step[]): number {
  return Math.max(-1, ...steps.map(({ id }) => id)) + 1;
}

function variablesOf(expr: Expr): number[] {
  return expr.kind === 'variable' ? [expr.step] : expr.items.flatMap(variablesOf);
}

/** The earlier steps that made, or may have changed, what `expr` uses. */
export function relatedSteps(steps: Step[], expr: Expr): Step[] {
  const wanted = new Set(variablesOf(expr));
  for (let size = -1; size !== wanted.size;) {
    size = wanted.size;
    for (const step of steps) {
      const used = variablesOf(step.expr);
      if (wanted.has(step.id) || used.some((id) => wanted.has(id))) for (const id of [step.id, ...used]) wanted.add(id);
    }
  }
  return steps.filter(({ id }) => wanted.has(id));
}
