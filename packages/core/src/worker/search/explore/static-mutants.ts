import type { Program } from '../../../shared/program.ts';
import type { Recording } from '../../../shared/recording.ts';
import { isNatural } from '../grade.ts';
import { isAdmissible } from '../refine/assertions.ts';
import type { SearchSession } from '../session.ts';
import { BUDGET } from '../tuning.ts';
import type { ArchiveEntry } from './archive.ts';
import type { RegexMutantSearch } from './regex-mutants.ts';
import type { Targeting } from './targeting.ts';

/** The steps of the search that this one builds on. `evaluate` also tries a program on the other mutants. */
interface Search {
  record(program: Program): Promise<Recording | undefined>;
  evaluate(program: Program): Promise<Recording | undefined>;
  tryOn(recording: Recording, mutant: number): Promise<boolean>;
  isKilled(mutant: number): boolean;
  shouldStop(): boolean;
}

/** Aims at the mutants that act while the module loads, for which no trace tells what programs might notice them. */
export class StaticMutantSearch {
  readonly #session: SearchSession;
  readonly #targeting: Targeting;
  readonly #patterns: RegexMutantSearch;
  readonly #scale: number;
  readonly #search: Search;

  constructor(
    session: SearchSession,
    targeting: Targeting,
    patterns: RegexMutantSearch,
    scale: number,
    search: Search,
  ) {
    this.#session = session;
    this.#targeting = targeting;
    this.#patterns = patterns;
    this.#scale = scale;
    this.#search = search;
  }

  async search(mutants: number[], found: Recording[]): Promise<void> {
    const { runner, plan, random } = this.#session;
    const known = found.toSorted((a, b) => Number(isNatural(b)) - Number(isNatural(a)));
    for (const mutant of mutants) {
      const limit = runner.effort - runner.loader.effort + BUDGET.perStaticMutant * this.#scale;
      const isDone = (): boolean =>
        this.#search.shouldStop() ||
        this.#search.isKilled(mutant) ||
        runner.fatalMutants.has(mutant) ||
        runner.effort - runner.loader.effort > limit;
      // The program that killed the last mutant often kills the next.
      if (known[0]) await this.#search.tryOn(known[0], mutant);
      known.unshift(...(await this.#searchInTable(mutant, isDone)));
      for (let index = 1; index < known.length && !isDone(); index++)
        if (await this.#search.tryOn(known[index]!, mutant)) known.unshift(...known.splice(index, 1));
      for (let tries = 0; tries < BUDGET.triesPerStaticMutant * this.#scale && !isDone() && known.length > 0; tries++) {
        const aimed =
          plan.mutants[mutant]!.operator === 'regex'
            ? this.#patterns.aimAny(
                known.map(({ program }) => program),
                mutant,
              )
            : undefined;
        const recording = await this.#search.evaluate(
          aimed ?? this.#targeting.untargeted() ?? random.pick(known).program,
        );
        if (recording && (await this.#search.tryOn(recording, mutant))) known.unshift(recording);
      }
    }
  }

  async #searchInTable(mutant: number, isDone: () => boolean): Promise<Recording[]> {
    const { runner, random } = this.#session;
    let last: Pick<ArchiveEntry, 'program' | 'lookups'> | undefined;
    for (let tries = 0; tries < BUDGET.triesPerTableEntry * this.#scale && !isDone(); tries++) {
      const program =
        (last && random.chance(0.7) ? this.#targeting.atTable(mutant, last) : undefined) ??
        this.#targeting.atTable(mutant);
      const recording = program && (await this.#search.record(program));
      if (!recording || !isAdmissible(recording)) continue;
      last = { program: recording.program, lookups: new Map(runner.probe.lookups) };
      if (await this.#search.tryOn(recording, mutant)) return [recording];
    }
    return [];
  }
}
