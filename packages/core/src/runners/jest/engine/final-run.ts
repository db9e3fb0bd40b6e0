import pLimit from 'p-limit';
import type { RunnerFault, VerifyRequest } from '../../../engine/seams/test-runner.ts';
import { isRefusal } from '../../../shared/refusals.ts';
import { ConfinedProcess } from '../../engine/run-confined.ts';
import type { JestOrder } from '../protocol.ts';
import type { JestConfig } from './config.ts';
import { launchJest } from './launch.ts';

/** Jest keeps some memory of every file that it has run. */
const MAX_RUNS = 40;

/**
 * Runs test files under the project's own Jest. Its transformer may take ten seconds to start, so one process serves the
 * files of a command in turn, each in a context of its own as with `--runInBand`.
 */
export class FinalRun {
  readonly #config: JestConfig;
  readonly #inTurn = pLimit(1);
  #current: { process: ConfinedProcess; state: object; runs: number } | undefined;

  constructor(config: JestConfig) {
    this.#config = config;
  }

  verify(request: VerifyRequest): Promise<RunnerFault[]> {
    return this.#inTurn(() => this.#run(request));
  }

  async close(): Promise<void> {
    await this.#current?.process.close();
    this.#current = undefined;
  }

  async #run(request: VerifyRequest): Promise<RunnerFault[]> {
    const { testFile, text, state, signal } = request;
    // The transformer keeps the sources that it has read.
    if (this.#current?.state !== state || !this.#current.process.isUsable) await this.close();
    signal.throwIfAborted();
    const current = (this.#current ??= {
      process: new ConfinedProcess(request, (scratch) => launchJest(this.#config, scratch)),
      state,
      runs: 0,
    });
    const faults = await current.process.run(signal, { testFile, text } satisfies JestOrder);
    const isOwnAttempt = faults.some(({ titles, message }) => titles && isRefusal(message));
    // What an earlier file left running, or the memory that it took, could have caused these.
    const isDoubtful =
      current.runs++ > 0 &&
      faults.some(
        ({ titles, message }) =>
          !titles && (!current.process.isUsable || (message.startsWith('it attempted') && !isOwnAttempt)),
      );
    if (isDoubtful || current.runs >= MAX_RUNS || this.#config.isWrapped) await this.close();
    return isDoubtful ? this.#run(request) : faults;
  }
}
