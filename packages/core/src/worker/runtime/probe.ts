import { types } from 'node:util';
import { COMPARISON_SWAPS, COMPARISONS, PROBE_REGISTRY } from '../../shared/mutation-plan.ts';

/** How close a run came to noticing a mutant. */
export const REACHED = 1;
export const MAY_DIFFER = 2;
export const DIFFERS = 3;

/** The ways that a branch can go, as bits. `EQUAL` marks the boundary of an ordering. */
export const TRUE = 1;
export const FALSE = 2;
export const EQUAL = 4;

const SWAPS = COMPARISONS.map((operator) => COMPARISON_SWAPS[operator].map((swap) => COMPARISONS.indexOf(swap)));
const LAST_ORDERING = 3;
const STRICT_EQUAL = 4;
const ITEMS_PER_FUEL = 256;
const MAX_ALLOCATION = 2 ** 33;

/** A table, a text or a pattern, and what was sought in it. */
export type Lookup = readonly [within: unknown, sought: unknown];

export class OutOfFuel extends Error {
  override readonly message = 'The code ran on without end.';
}

/** What all instrumented modules of this process share. */
export const runtime = {
  /** Each call and loop round burns one unit: a measure of time that is the same on every machine. */
  fuel: Infinity,
  isLoading: false,
  /** Files whose module state may have changed since they were loaded. `*` stands for any file. */
  dirty: new Set<string>(),
  /** Objects that a module holds at its top level or set up while it loaded, with its path. */
  shared: new WeakMap<object, string>(),
  /** New probes start out tracing. */
  tracesAll: false,
  /** What `catch` clauses have caught, while somebody collects it. */
  caught: undefined as unknown[] | undefined,
  /** The traced statements that have run, while somebody collects them. */
  ran: undefined as Set<number> | undefined,
};

const outOfFuel = new OutOfFuel();

/** How deep the stack goes depends on the optimiser, so a run that overflows it counts as having used all its fuel. */
export function noteOverflow(message: string | undefined): void {
  if (message === 'Maximum call stack size exceeded') runtime.fuel = -1;
}

/** Instrumented code of one file calls this. It switches the active mutant in, and traces what a run touched. */
export class Probe {
  readonly path: string;
  active = -1;
  wasActiveReached = false;
  isTracing = runtime.tracesAll;

  readonly levels: Uint8Array;
  readonly outcomes: Uint8Array;
  readonly hits: Uint32Array;
  /** Per branch: the smallest gap between two unequal operands, and those operands. */
  readonly gaps: Float64Array;
  readonly operands: unknown[];
  readonly touchedMutants: number[] = [];
  readonly touchedBranches: number[] = [];
  readonly entered = new Set<number>();
  /** The last of each lookup, by its position in the file. */
  readonly lookups = new Map<number, Lookup>();
  lastBranch = -1;
  searched: unknown;
  #switchValue: unknown;

  constructor(path: string, mutants: number, branches: number) {
    this.path = path;
    this.levels = new Uint8Array(mutants);
    this.outcomes = new Uint8Array(branches);
    this.hits = new Uint32Array(branches);
    this.gaps = new Float64Array(branches);
    this.operands = Array.from({ length: branches * 2 });
  }

  clear(): void {
    for (const id of this.touchedMutants) this.levels[id] = 0;
    for (const id of this.touchedBranches) this.outcomes[id] = this.hits[id] = 0;
    this.touchedMutants.length = this.touchedBranches.length = 0;
    if (this.entered.size > 0) this.entered.clear();
    if (this.lookups.size > 0) this.lookups.clear();
    this.lastBranch = -1;
  }

  /** The mutants that could have changed the traced run. */
  infected(level: number = MAY_DIFFER): number[] {
    return this.touchedMutants.filter((id) => this.levels[id]! >= level);
  }

  /** The closest two unequal values that a branch compared. */
  operandsOf(branch: number): readonly [unknown, unknown] | undefined {
    const [left, right] = [this.operands[branch * 2], this.operands[branch * 2 + 1]];
    return left === right ? undefined : [left, right];
  }

  tick(): void {
    if (--runtime.fuel < 0) throw outOfFuel;
  }

  /** Memory costs fuel too, so that a huge request ends one run and not the worker. The engine itself refuses a still larger one. */
  allocate<T>(size: T): T {
    if (typeof size !== 'number' || !(size > ITEMS_PER_FUEL && size <= MAX_ALLOCATION)) return size;
    runtime.fuel -= Math.floor(size / ITEMS_PER_FUEL);
    this.tick();
    return size;
  }

  enter(fn: number, skip: number): boolean {
    this.tick();
    if (this.isTracing) this.entered.add(fn);
    return skip >= 0 && this.on(skip);
  }

  on(mutant: number): boolean {
    if (this.isTracing) this.#reach(mutant, DIFFERS);
    return this.#isActive(mutant);
  }

  isOn(mutant: number): boolean {
    if (this.isTracing) this.#reach(mutant, REACHED);
    return this.#isActive(mutant);
  }

  pass<T>(value: T): T {
    return value;
  }

  /** Notes whether forcing a condition to true or to false would have changed it. */
  unforced<T>(ifTrue: number, ifFalse: number, isTruthTested: boolean, hasEffects: boolean, value: T): T {
    if (!this.isTracing) return value;
    const seen = isTruthTested ? Boolean(value) : value;
    const same = hasEffects ? MAY_DIFFER : REACHED;
    if (ifTrue >= 0) this.#reach(ifTrue, seen === true ? same : DIFFERS);
    if (ifFalse >= 0) this.#reach(ifFalse, seen === false ? same : DIFFERS);
    return value;
  }

  test<T>(branch: number, value: T): T {
    if (this.isTracing) this.#took(branch, value ? TRUE : FALSE);
    return value;
  }

  compare(branch: number, operator: number, firstMutant: number, left: unknown, right: unknown): boolean {
    const swaps = SWAPS[operator]!;
    const offset = this.active - firstMutant;
    if (firstMutant >= 0 && offset >= 0 && offset < swaps.length && this.#isActive(this.active))
      return apply(swaps[offset]!, left, right);
    const result = apply(operator, left, right);
    if (!this.isTracing) return result;

    const isOrdering = operator <= LAST_ORDERING;
    this.#took(branch, isOrdering && left === right ? EQUAL : result ? TRUE : FALSE);
    this.#measure(branch, left, right);
    if (firstMutant < 0) return result;
    // Comparing objects again could run their `valueOf`.
    const isSafe = !isOrdering || (typeof left !== 'object' && typeof right !== 'object');
    for (let index = 0; index < swaps.length; index++) {
      const isSame = isOrdering && isSafe && apply(swaps[index]!, left, right) === result;
      this.#reach(firstMutant + index, isSame ? REACHED : DIFFERS);
    }
    return result;
  }

  switchOn<T>(value: T): T {
    return (this.#switchValue = value);
  }

  caseOf<T>(branch: number, label: T): T {
    if (this.isTracing) this.compare(branch, STRICT_EQUAL, -1, this.#switchValue, label);
    return label;
  }

  within<T>(value: T): T {
    return (this.searched = value);
  }

  sought<T>(position: number, within: unknown, value: T): T {
    if (!this.isTracing) return value;
    // Unlike `instanceof`, these checks cannot set off a proxy.
    const isTelling =
      typeof value === 'string' ||
      (typeof value === 'number'
        ? types.isMap(within) || types.isSet(within)
        : typeof within === 'string' && types.isRegExp(value));
    if (isTelling) this.lookups.set(position, [within, value]);
    return value;
  }

  caught(error: unknown): void {
    runtime.caught?.push(error);
  }

  ran(statement: number): void {
    runtime.ran?.add(statement);
  }

  isLoading(): boolean {
    return runtime.isLoading;
  }

  share(...values: unknown[]): void {
    for (const value of values)
      if (Object(value) === value && !runtime.shared.has(value as object))
        runtime.shared.set(value as object, this.path);
  }

  write(isShared: boolean): void {
    if (isShared && !runtime.isLoading) runtime.dirty.add(this.path);
  }

  /** What is written to while modules load may be reached again later, under any name. */
  writeTo(target: object, isThis = false): void {
    if (runtime.isLoading) return this.share(target);
    const owner = isThis && typeof target === 'function' ? this.path : runtime.shared.get(target);
    if (owner) runtime.dirty.add(owner);
  }

  writeElsewhere(): void {
    if (!runtime.isLoading) runtime.dirty.add('*');
  }

  #isActive(mutant: number): boolean {
    return this.active === mutant && (this.wasActiveReached = true);
  }

  #reach(mutant: number, level: number): void {
    const before = this.levels[mutant]!;
    if (before >= level) return;
    if (before === 0) this.touchedMutants.push(mutant);
    this.levels[mutant] = level;
  }

  #took(branch: number, outcome: number): void {
    if (this.hits[branch]!++ === 0) {
      this.touchedBranches.push(branch);
      this.gaps[branch] = Infinity;
      this.operands[branch * 2] = this.operands[branch * 2 + 1] = undefined;
    }
    this.outcomes[branch]! |= outcome;
    this.lastBranch = branch;
  }

  #measure(branch: number, left: unknown, right: unknown): void {
    const gap = gapBetween(left, right);
    if (gap === 0 || gap > this.gaps[branch]!) return;
    this.gaps[branch] = gap;
    this.operands[branch * 2] = left;
    this.operands[branch * 2 + 1] = right;
  }
}

function apply(operator: number, a: unknown, b: unknown): boolean {
  const left = a as number;
  const right = b as number;
  switch (operator) {
    case 0:
      return left < right;
    case 1:
      return left <= right;
    case 2:
      return left > right;
    case 3:
      return left >= right;
    case 4:
      return left === right;
    case 5:
      return left !== right;
    default:
      // oxlint-disable-next-line eqeqeq -- stands in for the user's own loose comparison
      return (left == right) === (operator === 6);
  }
}

const FAR = 1e12;

function gapBetween(left: unknown, right: unknown): number {
  if (left === right) return 0;
  if (typeof left === 'number' && typeof right === 'number') return Math.min(Math.abs(left - right) || FAR, FAR);
  if (typeof left !== 'string' || typeof right !== 'string') return FAR;
  let same = 0;
  while (same < left.length && left.charCodeAt(same) === right.charCodeAt(same)) same++;
  return Math.max(left.length, right.length) - same;
}

export const probes = new Map<string, Probe>();

export function probeFor(path: string, mutants: number, branches: number): Probe {
  const known = probes.get(path);
  if (known?.levels.length === mutants && known.hits.length === branches) return known;
  const probe = new Probe(path, mutants, branches);
  probes.set(path, probe);
  return probe;
}

export function registerProbes(): void {
  Object.defineProperty(globalThis, PROBE_REGISTRY, { value: probeFor });
}
