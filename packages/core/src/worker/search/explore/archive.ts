import type { Program } from '../../../shared/program.ts';
import { DIFFERS, EQUAL, FALSE, TRUE, type Lookup, type Probe } from '../../runtime/probe.ts';
import type { Operands } from '../inputs/steer.ts';
import type { Parent } from '../inputs/vary.ts';
import type { SearchSession } from '../session.ts';
import { ARCHIVE } from '../tuning.ts';

export interface ArchiveEntry extends Parent {
  /** Per branch that it reached, the closest pair of values compared there. */
  operands: Map<number, Operands>;
  lookups: Map<number, Lookup>;
  size: number;
}

/** A branch or a lookup that a program was the first to reach. */
export type FrontierItem = { entry: ArchiveEntry; branch?: number; lookup?: number };

/** The programs worth varying: those that went somewhere new, or came closest to doing so. */
export class Archive {
  readonly entries: ArchiveEntry[] = [];
  /** Newly reached branches and lookups that the search has yet to work on. */
  readonly frontier: FrontierItem[] = [];
  /** The programs with new coverage whose neighbours the search has yet to run. */
  readonly unvisited: Program[] = [];
  /** By position, programs that reach each lookup. */
  readonly byLookup = new Map<number, ArchiveEntry[]>();
  readonly #session: SearchSession;
  readonly #outcomes: Uint8Array;
  readonly #patterns: Set<number> = new Set();
  readonly #gaps: Float64Array;
  readonly #closest: (ArchiveEntry | undefined)[] = [];
  readonly #byBranch: ArchiveEntry[][];
  readonly #byFunction: ArchiveEntry[][];
  readonly #byMutant: ArchiveEntry[][];

  constructor(session: SearchSession) {
    const { branches, functions, mutants } = session.plan;
    this.#session = session;
    this.#outcomes = new Uint8Array(branches.length);
    this.#gaps = new Float64Array(branches.length).fill(Infinity);
    this.#byBranch = branches.map(() => []);
    this.#byFunction = functions.map(() => []);
    this.#byMutant = mutants.map(() => []);
  }

  /** Archives the run that `probe` traced, if it is of interest. Says whether it took a branch in a new way. */
  consider(probe: Probe, alive: ReadonlySet<number>, size: number, makeParent: () => Parent): boolean {
    const { random } = this.#session;
    let entry: ArchiveEntry | undefined;
    const self = (): ArchiveEntry =>
      (entry ??= { ...makeParent(), operands: operandsOf(probe), lookups: new Map(probe.lookups), size });
    // A full pool still takes a new program now and then, against premature convergence.
    // Its first place goes to the smallest program, in which a change is likeliest to hit what matters.
    const offer = (pool: ArchiveEntry[], odds: number): void => {
      if (pool.length < ARCHIVE.poolSize) pool.push(self());
      else if (size < pool[0]!.size) pool[0] = self();
      else if (random.chance(odds * Math.min(1, ARCHIVE.modestSize / size) ** 2))
        pool[random.between(1, ARCHIVE.poolSize - 1)] = self();
    };

    // Coverage is new if a branch has a new outcome, or a hit count in a new power of two.
    let isNew = false;
    for (const branch of probe.touchedBranches) {
      const outcome = probe.outcomes[branch]!;
      const pattern = branch * 64 + outcome * 8 + Math.min(7, Math.floor(Math.log2(probe.hits[branch]!)));
      if (!this.#patterns.has(pattern)) isNew = Boolean(this.#patterns.add(pattern));
      const isFirst = this.#outcomes[branch] === 0;
      this.#outcomes[branch]! |= outcome;
      if (!this.#isOpen(branch)) continue;
      if (isFirst) this.frontier.push({ entry: self(), branch });
      offer(this.#byBranch[branch]!, ARCHIVE.replaceForBranch);
      if (probe.gaps[branch]! >= this.#gaps[branch]!) continue;
      this.#gaps[branch] = probe.gaps[branch]!;
      this.#closest[branch] = self();
    }
    for (const lookup of probe.lookups.keys()) {
      if (!this.byLookup.has(lookup)) {
        this.byLookup.set(lookup, []);
        this.frontier.push({ entry: self(), lookup });
      }
      offer(this.byLookup.get(lookup)!, isNew ? ARCHIVE.replaceWhenNew : ARCHIVE.replaceForLookup);
    }
    for (const fn of probe.entered) {
      isNew ||= this.#byFunction[fn]!.length === 0;
      offer(this.#byFunction[fn]!, ARCHIVE.replaceForFunction);
    }
    for (const mutant of probe.touchedMutants) {
      if (probe.levels[mutant] !== DIFFERS || !alive.has(mutant)) continue;
      isNew ||= this.#byMutant[mutant]!.length === 0;
      offer(this.#byMutant[mutant]!, isNew ? ARCHIVE.replaceWhenNew : ARCHIVE.replaceForMutant);
    }
    if (isNew || this.entries.length < ARCHIVE.poolSize)
      this.entries[
        this.entries.length < ARCHIVE.maxEntries ? this.entries.length : random.between(0, ARCHIVE.maxEntries - 1)
      ] = self();
    if (isNew && size <= ARCHIVE.modestSize) this.unvisited.push(self().program);
    return isNew;
  }

  /** The branches that were reached, but have not gone every way. */
  openBranches(): number[] {
    return this.#session.plan.branches.flatMap(({ id }) => (this.#outcomes[id] && this.#isOpen(id) ? [id] : []));
  }

  /** A random entry. A large one must win a tournament on size against a second. */
  pick(entries: ArchiveEntry[] = this.entries): ArchiveEntry | undefined {
    const { random } = this.#session;
    const first = random.pick(entries) as ArchiveEntry | undefined;
    if (!first || random.chance(ARCHIVE.modestSize / first.size)) return first;
    const second = random.pick(entries);
    return second.size < first.size ? second : first;
  }

  nearBranch(branch: number): ArchiveEntry | undefined {
    const { random } = this.#session;
    return (
      (random.chance(ARCHIVE.closestParent) ? this.#closest[branch] : undefined) ?? this.pick(this.#byBranch[branch]!)
    );
  }

  infecting(mutant: number): ArchiveEntry | undefined {
    return this.pick(this.#byMutant[mutant]!);
  }

  /** A program that enters the function, or else the nearest function around it. */
  entering(fn: number): ArchiveEntry | undefined {
    if (fn < 0) return undefined;
    return this.pick(this.#byFunction[fn]!) ?? this.entering(this.#session.plan.functions[fn]!.parent);
  }

  get enteredFunctions(): number[] {
    return this.#byFunction.flatMap((pool, fn) => (pool.length > 0 ? [fn] : []));
  }

  #isOpen(branch: number): boolean {
    return this.#outcomes[branch] !== (TRUE | FALSE | (this.#session.plan.branches[branch]!.whenEqual ? EQUAL : 0));
  }
}

function operandsOf(probe: Probe): ArchiveEntry['operands'] {
  const found: ArchiveEntry['operands'] = new Map();
  for (const branch of probe.touchedBranches) {
    const pair = probe.operandsOf(branch);
    if (pair) found.set(branch, pair);
  }
  return found;
}
