import type { Activity } from '../../../shared/jobs/protocol.ts';

/** Numbers the programs of a job. A job is deterministic, so on a retry the number finds the one that ended the worker. */
export class RunCounter {
  current = 0;
  readonly #fatal: Set<number>;

  constructor(fatal: Activity[]) {
    this.#fatal = new Set(fatal.filter(({ kind }) => kind === 'program').map(({ id }) => id));
  }

  /** Moves on to the next program, and says whether that one ended an earlier worker. */
  nextIsFatal(): boolean {
    return this.#fatal.has(++this.current);
  }
}
