import { Steering } from '../inputs/steer.ts';
import type { Program } from '../program.ts';
import type { Session } from '../session.ts';
import type { Archive, Entry } from './archive.ts';
import type { PatternHunter } from './pattern-hunter.ts';

/** What the next program is for. */
export interface Shot {
  program?: Program;
  target?: number;
}

/** Chooses what to try next: mostly a change to the program that came nearest to a surviving mutant or an untaken branch. */
export class Aim {
  /** Subjects for which some call could not be built. */
  readonly unbuildable = new Set<number>();
  readonly #session: Session;
  readonly #archive: Archive;
  readonly #hunter: PatternHunter;
  readonly #steering: Steering;
  readonly #shots: Uint32Array;
  /** Per function, those that mention it by name. */
  readonly #callers: number[][];
  #targets: number[] = [];
  #branches: number[] = [];
  #killed: ReadonlyMap<number, unknown> = new Map();

  constructor(session: Session, archive: Archive, hunter: PatternHunter) {
    const { mutants, functions } = session.plan;
    this.#session = session;
    this.#archive = archive;
    this.#hunter = hunter;
    this.#steering = new Steering(session.values, session.variations, session.random);
    this.#shots = new Uint32Array(mutants.length);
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
    this.#branches = targets.length === 0 || this.#session.random.chance(0.15) ? open : near;
  }

  fresh(subject: number | undefined, isPlain = false): Program | undefined {
    const { values, programs, random, facts } = this.#session;
    const chosen = subject ?? random.between(0, facts.subjects.length - 1);
    const program = values.attempt(() => programs.fresh(chosen, isPlain));
    if (!program) this.unbuildable.add(chosen);
    return program;
  }

  /** A program with no particular target. */
  wander(): Program | undefined {
    const { random } = this.#session;
    const { entries } = this.#archive;
    return entries.length === 0 || random.chance(0.35) ? this.fresh(undefined) : this.#child(random.pick(entries));
  }

  next(): Shot {
    const { random, plan } = this.#session;
    const roll = random.fraction();
    if (roll < 0.2 && this.#branches.length > 0) {
      const branch = random.pick(this.#branches);
      return { program: this.#child(this.#archive.nearBranch(branch), plan.branches[branch]!.fn, branch) };
    }
    if (roll < 0.35 || this.#targets.length === 0) return { program: this.wander() };
    const [first, second] = [random.pick(this.#targets), random.pick(this.#targets)];
    const target = this.#shots[first]! <= this.#shots[second]! ? first : second;
    this.#shots[target]! += this.#killed.has(target) ? 4 : 1;
    return { program: this.#programFor(target), target };
  }

  #programFor(target: number): Program | undefined {
    const { random, plan, owners } = this.#session;
    const { branch, fn, operator } = plan.mutants[target]!;
    const owner = owners[target];
    if (random.chance(this.#killed.has(target) ? 0.5 : owner === undefined ? 0.06 : 0.15)) return this.fresh(owner);
    const infecting = this.#archive.infecting(target);
    const near = infecting || branch === undefined ? undefined : this.#archive.nearBranch(branch);
    const parent = infecting ?? near ?? this.#archive.entering(fn);
    if (parent) {
      const aimed = operator === 'regex' && random.chance(0.6) ? this.#hunter.aim(parent.program, target) : undefined;
      return aimed ?? this.#child(parent, fn, infecting && random.chance(0.7) ? undefined : branch);
    }
    if (owner !== undefined) return this.fresh(owner);
    for (let caller = fn, hops = 0; caller >= 0 && hops < 4; hops++) {
      caller = random.pick(this.#callers[caller]!) ?? plan.functions[caller]!.parent;
      const entry = this.#archive.entering(caller);
      if (entry) return this.#child(entry, caller);
    }
    return this.wander();
  }

  #child(parent: Entry | undefined, fn = -1, branch?: number): Program | undefined {
    if (!parent) return undefined;
    const { random, variations, plan } = this.#session;
    const odds = branch === undefined ? 0.15 : 0.5;
    const operands = random.chance(odds)
      ? branch === undefined
        ? random.pick([...parent.operands.values()])
        : parent.operands.get(branch)
      : undefined;
    const steered = operands && this.#steering.towards(parent.program, operands);
    // The options that the code reads right there are the ones worth setting.
    const words = branch !== undefined && random.chance(0.6) ? plan.branches[branch]!.words : plan.functions[fn]?.words;
    return (
      steered ??
      (words && random.chance(0.4) ? variations.withField(parent.program, words) : undefined) ??
      variations.of(parent)
    );
  }
}
