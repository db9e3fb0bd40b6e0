import type { Program } from '../../shared/program.ts';
import type { Attempt, ProgramRunner, RunObserver } from '../search/run/program-runner.ts';
import { DIFFERENTIAL } from '../search/tuning.ts';
import type { DifferenceCollector } from './difference-collector.ts';

/** Runs each program of a search on the other version of the code too, and gives both runs to the collector. */
export class ComparingObserver implements RunObserver {
  /** Every changed function has a likely regression, and the runs allowed for finding better ones are used up. */
  isDone = false;
  readonly #other: ProgramRunner;
  readonly #searched: 'before' | 'after';
  readonly #collector: DifferenceCollector;
  #runsLeft = DIFFERENTIAL.runsAfterSuccess;
  #otherAttempt: Attempt | undefined;

  /** `other` runs the version that is not `searched`. */
  constructor(searched: 'before' | 'after', other: ProgramRunner, collector: DifferenceCollector) {
    this.#searched = searched;
    this.#other = other;
    this.#collector = collector;
  }

  async beforeRun(program: Program): Promise<void> {
    await this.#collector.confirmPending();
    this.isDone ||= this.#collector.hasCaughtAll && this.#runsLeft-- === 0;
    this.#otherAttempt = this.isDone ? undefined : await this.#other.record(program);
  }

  afterRun(program: Program, attempt: Attempt): void {
    const other = this.#otherAttempt;
    if (!other) return;
    if (this.#searched === 'before') this.#collector.note(program, attempt, other);
    else this.#collector.note(program, other, attempt);
  }

  beforeRefresh(): Promise<void> {
    return this.#other.refresh();
  }
}
