import type { Program } from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import type { Recording } from '../../../shared/recording.ts';
import { effortOf } from '../run/program-runner.ts';

/** A run of up to this much effort is always worth making. */
const CHEAP = 8;
/** A function that has taken down this many workers is not called again. */
const MAX_STRIKES = 2;

/** Keeps a file's few slow functions from using up the effort that its others need. */
export class SubjectBudgets {
  readonly #random: Random;
  /** Per subject, a running mean of the effort of programs that end in it. */
  readonly #efforts = new Map<number | undefined, number>();

  readonly #strikes = new Map<number, number>();

  constructor(random: Random) {
    this.#random = random;
  }

  note({ steps }: Program, effort: number): void {
    // A slow step makes every later one look slow too.
    if (steps.slice(0, -1).some(({ subject }) => this.#effortOf(subject) > CHEAP)) return;
    const { subject } = steps.at(-1)!;
    this.#efforts.set(subject, this.#effortOf(subject) * 0.8 + effort * 0.2);
  }

  /** The program took down an earlier worker. Its subjects share the blame. */
  noteFatal({ steps }: Program): void {
    const subjects = new Set(steps.flatMap(({ subject }) => subject ?? []));
    for (const subject of subjects) this.#strikes.set(subject, (this.#strikes.get(subject) ?? 0) + 1 / subjects.size);
  }

  isBanned({ steps }: Program): boolean {
    return steps.some(({ subject = -1 }) => (this.#strikes.get(subject) ?? 0) >= MAX_STRIKES);
  }

  /** Whether to run a program. Slow calls other than that of `aimedAt` make it less likely. */
  allows({ steps }: Program, aimedAt: number | undefined): boolean {
    const slowest = Math.max(...steps.map(({ subject }) => this.#effortOf(subject) ** (subject === aimedAt ? 0.6 : 1)));
    return slowest <= CHEAP || this.#random.chance(CHEAP / slowest);
  }

  /** Scales the odds of replaying a recording against a mutant. */
  oddsFor({ fuel }: Recording): number {
    return Math.min(1, CHEAP / effortOf(fuel));
  }

  #effortOf(subject: number | undefined): number {
    return (subject === undefined ? undefined : this.#efforts.get(subject)) ?? 1;
  }
}
