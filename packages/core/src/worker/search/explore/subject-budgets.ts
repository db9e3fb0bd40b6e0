import type { Program } from '../../../shared/program.ts';
import type { Random } from '../../../shared/random.ts';
import type { Recording } from '../../../shared/recording.ts';
import { effortOf } from '../run/program-runner.ts';
import { SLOW_SUBJECTS } from '../tuning.ts';

/** Keeps a file's few slow functions from using up the effort that its others need. */
export class SubjectBudgets {
  readonly #random: Random;
  /** Per subject, a running mean of the effort of programs that end in it. */
  readonly #efforts = new Map<number | undefined, number>();

  readonly #fatalRuns = new Map<number, number>();

  constructor(random: Random) {
    this.#random = random;
  }

  note({ steps }: Program, effort: number): void {
    // A slow step makes every later one look slow too.
    if (steps.slice(0, -1).some(({ subject }) => this.#effortOf(subject) > SLOW_SUBJECTS.cheapEffort)) return;
    const { subject } = steps.at(-1)!;
    this.#efforts.set(subject, this.#effortOf(subject) * 0.8 + effort * 0.2);
  }

  /** The program ended an earlier worker. Its subjects share the blame. */
  noteFatal({ steps }: Program): void {
    const subjects = new Set(steps.flatMap(({ subject }) => subject ?? []));
    for (const subject of subjects)
      this.#fatalRuns.set(subject, (this.#fatalRuns.get(subject) ?? 0) + 1 / subjects.size);
  }

  isBanned({ steps }: Program): boolean {
    return steps.some(({ subject = -1 }) => (this.#fatalRuns.get(subject) ?? 0) >= SLOW_SUBJECTS.maxFatalRuns);
  }

  /** Whether to run a program. Slow calls other than that of `aimedAt` make it less likely. */
  allows({ steps }: Program, aimedAt: number | undefined): boolean {
    const slowest = Math.max(
      ...steps.map(
        ({ subject }) => this.#effortOf(subject) ** (subject === aimedAt ? SLOW_SUBJECTS.targetExponent : 1),
      ),
    );
    return slowest <= SLOW_SUBJECTS.cheapEffort || this.#random.chance(SLOW_SUBJECTS.cheapEffort / slowest);
  }

  /** Scales the odds of replaying a recording against a mutant. */
  oddsFor({ fuel }: Recording): number {
    return Math.min(1, SLOW_SUBJECTS.cheapEffort / effortOf(fuel));
  }

  #effortOf(subject: number | undefined): number {
    return (subject === undefined ? undefined : this.#efforts.get(subject)) ?? 1;
  }
}
