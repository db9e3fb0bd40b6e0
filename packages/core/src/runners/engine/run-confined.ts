import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { RunnerFault, VerifyRequest } from '../../engine/seams/test-runner.ts';
import { EVENTS_FD, PROOF_VARIABLE, type ProofEvent, type ProofSetup } from '../../shared/jobs/proof-protocol.ts';
import { confiningFlags, faultsIn, LIMIT_MS, makeScratch, OUT_OF_LIMITS, scrubbedEnv } from './confinement.ts';

/** ts-jest holds a whole compiler beside the tests. */
const COMPILER_MIB = 1024;
const MAX_STDERR = 4000;

export interface Launch {
  /** For Node, after the flags that confine it. */
  args: string[];
  setup: Pick<ProofSetup, 'texts' | 'resolutions' | 'entries' | 'esModules'>;
}

/** A runner's confined process. `launch` is given the one folder that it may write in. */
export class ConfinedProcess {
  isUsable = true;
  readonly #child: ChildProcess;
  readonly #exit: Promise<unknown>;
  #events: ProofEvent[] = [];
  #stderr = '';
  #onEnd: (code: number) => void = () => {};

  constructor({ host, settings }: VerifyRequest, launch: (scratch: string) => Launch) {
    const scratch = makeScratch();
    const { args, setup } = launch(scratch);
    const setupFile = join(scratch, 'setup.json');
    const { allowAddons } = settings;
    const readableRoots = [host.workspaceRoot, scratch];
    writeFileSync(setupFile, JSON.stringify({ ...setup, scratch, allowAddons, readableRoots } satisfies ProofSetup));
    const flags = [...confiningFlags(settings, COMPILER_MIB), `--allow-fs-write=${scratch}`];
    this.#child = spawn(process.execPath, [...flags, ...args], {
      cwd: host.root,
      env: { ...host.setupVariables, ...scrubbedEnv(scratch), [PROOF_VARIABLE]: setupFile },
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    });
    // A process that has died is noticed by its exit.
    this.#child.stdin!.on('error', () => {});
    this.#child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(0, MAX_STDERR);
    });
    createInterface(this.#child.stdio[EVENTS_FD] as Readable).on('line', (line) => {
      const event = JSON.parse(line) as ProofEvent;
      if (event.exitCode === undefined) this.#events.push(event);
      else this.#onEnd(event.exitCode);
    });
    this.#exit = once(this.#child, 'close').then(
      ([code]) => code,
      () => null,
    );
    void this.#exit.then(() => {
      this.isUsable = false;
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  /** What fails until the process says that a run has ended, or ends itself. `order` starts a run, if it waits for one. */
  async run(signal: AbortSignal, order?: object): Promise<RunnerFault[]> {
    const stop = (): void => void this.close();
    const timer = setTimeout(stop, LIMIT_MS);
    signal.addEventListener('abort', stop);
    if (order) this.#child.stdin!.write(`${JSON.stringify(order)}\n`);
    else this.#child.stdin!.end();
    const code = await Promise.race([this.#exit, new Promise((resolve) => (this.#onEnd = resolve))]);
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    signal.throwIfAborted();
    const silence = code === null ? OUT_OF_LIMITS : this.#stderr || 'no test ran';
    const faults = faultsIn(this.#events.splice(0), silence);
    this.#stderr = '';
    return faults.length === 0 && code !== 0 ? [{ message: silence }] : faults;
  }

  async close(): Promise<void> {
    this.isUsable = false;
    this.#child.kill('SIGKILL');
    await this.#exit;
  }
}
