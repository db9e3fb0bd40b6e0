import type { Program } from '../../../shared/program.ts';
import { Crossover } from '../inputs/crossover.ts';
import { keysIn, LookupSteering } from '../inputs/lookups.ts';
import { Steering } from '../inputs/steer.ts';
import type { SearchSession } from '../session.ts';
import { OFFSPRING, SEQUENCES, TARGETING } from '../tuning.ts';
import type { Archive, ArchiveEntry } from './archive.ts';
import { neighboursOf } from './input-classes.ts';
import type { NeighbourArchive } from './neighbour-archive.ts';
import type { RegexMutantSearch } from './regex-mutants.ts';
import { withSequence } from './sequences.ts';

/** The next program to run, and the mutant that it aims at. */
export interface NextProgram {
  program?: Program;
  target?: number;
}

/** Chooses what to try next: mostly a change to the program that came nearest to a surviving mutant or an untaken branch. */
export class Targeting {
  /** Subjects for which some call could not be built. */
  readonly unbuildable = new Set<number>();
  readonly #session: SearchSession;
  readonly #archive: Archive;
  readonly #regexSearch: RegexMutantSearch;
  readonly #neighbourArchive: NeighbourArchive;
  readonly #steering: Steering;
  readonly #lookups: LookupSteering;
  readonly #crossover: Crossover;
  readonly #turns: Uint32Array;
  /** Per function, those that mention it by name. */
  readonly #callers: number[][];
  readonly #queue: Program[] = [];
  #neighbours: Program[] = [];
  #targets: number[] = [];
  #branches: number[] = [];
  #killed: ReadonlyMap<number, unknown> = new Map();

  constructor(
    session: SearchSession,
    archive: Archive,
    neighbourArchive: NeighbourArchive,
    regexSearch: RegexMutantSearch,
  ) {
    const { mutants, functions } = session.plan;
    this.#session = session;
    this.#archive = archive;
    this.#regexSearch = regexSearch;
    this.#steering = new Steering(session.values, session.variations, session.random);
    this.#neighbourArchive = neighbourArchive;
    this.#lookups = new LookupSteering(this.#steering, session.random);
    this.#crossover = new Crossover(session.programs, session.random);
    this.#turns = new Uint32Array(mutants.length);
    const mentions = new Map<string, number[]>();
    for (const { id, words } of functions)
      for (const word of words) (mentions.get(word) ?? mentions.set(word, []).get(word)!).push(id);
    this.#callers = functions.map(({ name }) => mentions.get(name ?? '') ?? []);
  }

  /** `killed` are the targets that only need a better killer. */
  focusOn(targets: number[], killed: ReadonlyMap<number, unknown>): void {
    const { mutants, branches } = this.#session.plan;
    const functions = new Set(targets.map((mutant) => mutants[mutant]!.fn));
    const open = this.#archive.openBranches();
    const near = open.filter((branch) => functions.has(branches[branch]!.fn));
    this.#targets = targets;
    this.#killed = killed;
    this.#branches = targets.length === 0 || this.#session.random.chance(TARGETING.distantBranches) ? open : near;
  }

  fresh(subject: number | undefined): Program | undefined {
    const { values, programs, random, facts } = this.#session;
    const chosen = subject ?? random.between(0, facts.subjects.length - 1);
    const program = values.attempt(() => programs.fresh(chosen));
    if (!program) this.unbuildable.add(chosen);
    return program;
  }

  /** A program with no particular target. */
  untargeted(): Program | undefined {
    const { random } = this.#session;
    const { entries } = this.#archive;
    if (entries.length === 0 || random.chance(TARGETING.untargetedFresh)) return this.fresh(undefined);
    return this.#child(
      (random.chance(TARGETING.untargetedNeighbour) ? this.#neighbourArchive.pick() : undefined) ??
        this.#archive.pick(),
    );
  }

  /** A program that looks up one of the words of a mutant in a table. `parent` has just looked up another of them. */
  atTable(mutant: number, parent?: Pick<ArchiveEntry, 'program' | 'lookups'>): Program | undefined {
    const { random, plan } = this.#session;
    const { words } = plan.mutants[mutant]!;
    if (!words) return undefined;
    const entries = parent ? [parent] : [...this.#archive.byLookup.values()].map((pool) => random.pick(pool));
    const options = entries.flatMap(({ program, lookups }) =>
      [...lookups.values()].flatMap((lookup) =>
        words
          .filter(
            (word) =>
              word !== String(lookup[1]) &&
              keysIn(lookup[0]).includes(typeof lookup[1] === 'number' ? Number(word) : word),
          )
          .map((word) => ({ program, lookup, word })),
      ),
    );
    if (options.length === 0) return undefined;
    const { program, lookup, word } = random.pick(options);
    return this.#lookups.towards(program, lookup, word);
  }

  /** It goes before any other. */
  enqueue(program: Program): void {
    this.#queue.push(program);
  }

  next(): NextProgram {
    if (this.#queue.length > 0) return { program: this.#queue.shift() };
    const { random, plan } = this.#session;
    const { frontier } = this.#archive;
    if (frontier.length > 0 && random.chance(TARGETING.frontier)) {
      const { entry, branch, lookup } = random.chance(1 / TARGETING.programsPerFrontierItem)
        ? frontier.pop()!
        : frontier.at(-1)!;
      if (lookup !== undefined) return { program: this.#lookups.towards(entry.program, entry.lookups.get(lookup)!) };
      return { program: this.#child(entry, plan.branches[branch!]!.fn, branch) };
    }
    const neighbour = random.chance(TARGETING.neighbour) ? this.#nextNeighbour() : undefined;
    if (neighbour) return { program: neighbour };
    const roll = random.fraction();
    if (roll < TARGETING.openBranch && this.#branches.length > 0) {
      const branch = random.pick(this.#branches);
      return { program: this.#child(this.#archive.nearBranch(branch), plan.branches[branch]!.fn, branch) };
    }
    if (roll < TARGETING.openBranchOrUntargeted || this.#targets.length === 0) return { program: this.untargeted() };
    const [first, second] = [random.pick(this.#targets), random.pick(this.#targets)];
    const target = this.#turns[first]! <= this.#turns[second]! ? first : second;
    this.#turns[target]! += this.#killed.has(target) ? TARGETING.killedTurns : 1;
    return { program: this.#programFor(target), target };
  }

  /** Goes through the one-value changes of a program with new coverage, which random changes take long to hit. */
  #nextNeighbour(): Program | undefined {
    if (this.#neighbours.length === 0) {
      const { random } = this.#session;
      const parent = this.#archive.unvisited.pop();
      this.#neighbours = parent
        ? random.shuffle([...neighboursOf(this.#session, parent)]).slice(0, TARGETING.neighboursEach)
        : [];
    }
    return this.#neighbours.pop();
  }

  #programFor(target: number): Program | undefined {
    const { random, plan, owners } = this.#session;
    const { branch, fn, operator, start } = plan.mutants[target]!;
    const owner = owners[target];
    if (
      random.chance(
        this.#killed.has(target)
          ? TARGETING.freshForKilled
          : owner === undefined
            ? TARGETING.freshForUnowned
            : TARGETING.freshForOwned,
      )
    )
      return this.fresh(owner);
    const fromTable = random.chance(TARGETING.tableEntry) ? this.atTable(target) : undefined;
    if (fromTable) return fromTable;
    const infecting = this.#archive.infecting(target);
    const near = infecting || branch === undefined ? undefined : this.#archive.nearBranch(branch);
    const parent = infecting ?? near ?? this.#archive.entering(fn);
    if (parent) {
      const aimed =
        operator === 'regex' && random.chance(TARGETING.regexString)
          ? this.#regexSearch.aim(parent.program, target)
          : undefined;
      return (
        aimed ??
        this.#child(parent, fn, infecting && random.chance(TARGETING.keepInfecting) ? undefined : branch, start)
      );
    }
    if (owner !== undefined) return this.fresh(owner);
    for (let caller = fn, hops = 0; caller >= 0 && hops < TARGETING.callerHops; hops++) {
      caller = random.pick(this.#callers[caller]!) ?? plan.functions[caller]!.parent;
      const entry = this.#archive.entering(caller);
      if (entry && random.chance(TARGETING.callerParent)) return this.#child(entry, caller);
    }
    return this.untargeted();
  }

  /** Steers by a lookup that the parent made, most often the one that comes first after `position`. */
  #byLookup({ program, lookups }: ArchiveEntry, position = -1): Program | undefined {
    const { random } = this.#session;
    const positions = [...lookups.keys()];
    const later =
      position >= 0 && random.chance(OFFSPRING.nextLookup) ? positions.filter((each) => each >= position) : [];
    return this.#lookups.towards(program, lookups.get(later.length > 0 ? Math.min(...later) : random.pick(positions))!);
  }

  #child(parent: ArchiveEntry | undefined, fn = -1, branch?: number, position?: number): Program | undefined {
    if (!parent) return undefined;
    const { random, variations, plan } = this.#session;
    const longer = random.chance(SEQUENCES.odds) ? withSequence(this.#session, parent, fn) : undefined;
    if (longer) return longer;
    const donor = random.chance(OFFSPRING.crossover) ? this.#archive.pick() : undefined;
    const crossed = donor && donor !== parent ? this.#crossover.of(parent.program, donor.program) : undefined;
    if (crossed) return crossed;
    const odds = branch === undefined ? OFFSPRING.steerAnywhere : OFFSPRING.steerAtBranch;
    const operands = random.chance(odds)
      ? branch === undefined
        ? random.pick([...parent.operands.values()])
        : parent.operands.get(branch)
      : undefined;
    const steered = operands
      ? this.#steering.towards(parent.program, operands)
      : parent.lookups.size > 0 && random.chance(OFFSPRING.steerByLookup)
        ? this.#byLookup(parent, position)
        : undefined;
    // The options that the code reads right there are the ones worth setting.
    const words =
      branch !== undefined && random.chance(OFFSPRING.fieldOfBranch)
        ? plan.branches[branch]!.words
        : plan.functions[fn]?.words;
    return (
      steered ??
      (words && random.chance(OFFSPRING.setField) ? variations.withField(parent.program, words) : undefined) ??
      variations.of(parent)
    );
  }
}
