import type { Recording } from '../../../shared/recording.ts';
import type { ProgramRunner } from '../run/program-runner.ts';
import { RELOAD } from '../tuning.ts';

/**
 * Decides when exploring needs fresh module state. Often that state matters to only a few programs, as with a warning
 * that is given once, and a load for each of the others would use up the budget. Kills are confirmed on fresh state.
 */
export class Freshness {
  readonly #runner: ProgramRunner;
  /** A running mean of how often a run on fresh state went otherwise when it was repeated later. */
  #misleads = 1;
  #lastFresh: Recording | undefined;
  #staleRuns = 0;
  #loads = 0;

  constructor(runner: ProgramRunner) {
    this.#runner = runner;
  }

  async beforeRun(): Promise<void> {
    const runner = this.#runner;
    if (runner.isStateBenign || !runner.isDirty) return runner.refreshIfDue();
    const isTrusted = this.#misleads < RELOAD.tolerableMisleads;
    if (isTrusted && ++this.#staleRuns < RELOAD.staleRuns) return;
    if (this.#lastFresh && (isTrusted || ++this.#loads % RELOAD.loadsPerCheck === 0))
      this.#misleads += (Number(!(await runner.isRepeatable(this.#lastFresh))) - this.#misleads) * RELOAD.weightOfCheck;
    [this.#lastFresh, this.#staleRuns] = [undefined, 0];
    await runner.refresh();
  }

  /** `wasFresh`: no run had changed the modules before this one. */
  afterRun(recording: Recording | undefined, wasFresh: boolean): void {
    if (wasFresh) this.#lastFresh = recording;
  }
}
