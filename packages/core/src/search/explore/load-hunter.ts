import { isNatural } from '../grade.ts';
import type { Program } from '../program.ts';
import { isAdmissible } from '../refine/assertions.ts';
import type { Recording } from '../run/lab.ts';
import type { Session } from '../session.ts';
import type { Aim } from './aim.ts';
import type { Entry } from './archive.ts';
import type { PatternHunter } from './pattern-hunter.ts';

const TRIES_PER_STATIC_MUTANT = 60;
const EFFORT_PER_STATIC_MUTANT = 700;
const TRIES_PER_TABLE_ENTRY = 30;

/** The steps of the search that a hunt is made of. `evaluate` also tries a program on the other mutants. */
interface Search {
  record(program: Program): Promise<Recording | undefined>;
  evaluate(program: Program): Promise<Recording | undefined>;
  tryOn(recording: Recording, mutant: number): Promise<boolean>;
  isKilled(mutant: number): boolean;
}

/** Hunts the mutants that act while the module loads, for which no trace tells what programs might notice them. */
export class LoadHunter {
  readonly #session: Session;
  readonly #aim: Aim;
  readonly #patterns: PatternHunter;
  readonly #scale: number;
  readonly #search: Search;

  constructor(session: Session, aim: Aim, patterns: PatternHunter, scale: number, search: Search) {
    this.#session = session;
    this.#aim = aim;
    this.#patterns = patterns;
    this.#scale = scale;
    this.#search = search;
  }

  async hunt(mutants: number[], found: Recording[]): Promise<void> {
    const { lab, plan, random } = this.#session;
    const known = found.toSorted((a, b) => Number(isNatural(b)) - Number(isNatural(a)));
    for (const mutant of mutants) {
      const limit = lab.effort - lab.worlds.effort + EFFORT_PER_STATIC_MUTANT * this.#scale;
      const isDone = (): boolean =>
        this.#search.isKilled(mutant) || lab.doomed.has(mutant) || lab.effort - lab.worlds.effort > limit;
      // Neighbouring mutants tend to fall to the same program.
      if (known[0]) await this.#search.tryOn(known[0], mutant);
      known.unshift(...(await this.#huntInTable(mutant, isDone)));
      for (let index = 1; index < known.length && !isDone(); index++)
        if (await this.#search.tryOn(known[index]!, mutant)) known.unshift(...known.splice(index, 1));
      for (let tries = 0; tries < TRIES_PER_STATIC_MUTANT * this.#scale && !isDone() && known.length > 0; tries++) {
        const aimed =
          plan.mutants[mutant]!.operator === 'regex'
            ? this.#patterns.aimAny(
                known.map(({ program }) => program),
                mutant,
              )
            : undefined;
        const recording = await this.#search.evaluate(aimed ?? this.#aim.wander() ?? random.pick(known).program);
        if (recording && (await this.#search.tryOn(recording, mutant))) known.unshift(recording);
      }
    }
  }

  async #huntInTable(mutant: number, isDone: () => boolean): Promise<Recording[]> {
    const { lab, random } = this.#session;
    let last: Pick<Entry, 'program' | 'lookups'> | undefined;
    for (let tries = 0; tries < TRIES_PER_TABLE_ENTRY * this.#scale && !isDone(); tries++) {
      const program =
        (last && random.chance(0.7) ? this.#aim.atTable(mutant, last) : undefined) ?? this.#aim.atTable(mutant);
      const recording = program && (await this.#search.record(program));
      if (!recording || !isAdmissible(recording)) continue;
      last = { program: recording.program, lookups: new Map(lab.probe.lookups) };
      if (await this.#search.tryOn(recording, mutant)) return [recording];
    }
    return [];
  }
}
