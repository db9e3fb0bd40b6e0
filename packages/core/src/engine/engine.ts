import { fork, type ChildProcess } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import { TestwrightError } from '../errors.ts';
import { bundledFile } from '../package.ts';
import { projectRootOf } from '../project/paths.ts';
import type { EngineEvent } from '../report.ts';
import type { CommandName, ReportOf, RequestOf } from './commands.ts';
import type { FromEngine, ToEngine } from './messages.ts';
import { isTurnMessage, serveTurns, TURNS_VARIABLE, type TurnKeeper } from './turns.ts';

/** Set in the engine's process, where the project's config is loaded again and the plugin must stay idle. */
export const INNER_RUN_VARIABLE = 'TESTWRIGHT_INNER';

export interface Listening {
  onEvent?(event: EngineEvent): void;
  signal?: AbortSignal;
}

export interface EngineOptions {
  env?: NodeJS.ProcessEnv;
  /** Shares caps with other engines. */
  turns?: TurnKeeper;
}

interface Pending extends Listening {
  resolve(report: unknown): void;
  reject(error: unknown): void;
}

/** A handle on the engine's process for one project. It stays warm between commands, which run one at a time. */
export class Engine {
  readonly root: string;
  readonly #child: ChildProcess;
  readonly #pending = new Map<number, Pending>();
  readonly #exited: Promise<void>;
  #nextId = 0;
  #stderr = '';

  /** `folder` is the project's root, or any folder within the project. */
  constructor(folder: string, { env = process.env, turns }: EngineOptions = {}) {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new TestwrightError('PATH_NOT_FOUND', `${folder} is not a folder. Name the root of the project.`);
    this.root = projectRootOf(realpathSync(folder));
    this.#child = fork(bundledFile('engine'), [this.root], {
      cwd: this.root,
      env: {
        ...env,
        [TURNS_VARIABLE]: turns ? '1' : '',
        NODE_ENV: 'test',
        VITEST: 'true',
        TEST: 'true',
        [INNER_RUN_VARIABLE]: '1',
      },
      execArgv: ['--max-semi-space-size=32', '--stack-size=3900'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      // Its own process group, which it can end as a whole, and which a terminal's Ctrl-C does not interrupt mid-write.
      detached: process.platform !== 'win32',
    });
    this.#child.stderr!.on('data', (chunk: Buffer) => (this.#stderr = (this.#stderr + chunk.toString()).slice(-4000)));
    this.#child.on('message', (message: FromEngine) => isTurnMessage(message) || this.#receive(message));
    if (turns) serveTurns(this.#child, turns);
    this.#exited = new Promise((resolve) =>
      this.#child.on('exit', () => resolve(this.#onExit())).on('error', () => {}),
    );
  }

  get isAlive(): boolean {
    return this.#child.connected;
  }

  async run<Name extends CommandName>(
    command: Name,
    request: RequestOf<Name>,
    { onEvent, signal }: Listening = {},
  ): Promise<ReportOf<Name>> {
    signal?.throwIfAborted();
    if (!this.isAlive) throw this.#stopped();
    const id = this.#nextId++;
    const cancel = (): void => {
      this.#send({ type: 'cancel', id });
      this.#pending.get(id)?.reject(signal!.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return (await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, onEvent });
        this.#send({ type: 'run', id, command, request });
      })) as ReportOf<Name>;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#pending.delete(id);
    }
  }

  /** Resolves once the engine and all its workers are gone. */
  close(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    return this.#exited;
  }

  #send(message: ToEngine): void {
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  #receive(message: FromEngine): void {
    const pending = this.#pending.get(message.id);
    if (message.type === 'event') pending?.onEvent?.(message.event);
    else if (message.type === 'done') pending?.resolve(message.report);
    else
      pending?.reject(message.code ? new TestwrightError(message.code, message.message) : new Error(message.message));
  }

  #onExit(): void {
    try {
      // An engine that crashed could not end its workers.
      if (process.platform !== 'win32') process.kill(-this.#child.pid!, 'SIGKILL');
    } catch {
      // None is left.
    }
    this.#child.stderr!.destroy();
    for (const { reject } of this.#pending.values()) reject(this.#stopped());
  }

  #stopped(): TestwrightError {
    return new TestwrightError(
      'ENGINE_STOPPED',
      `The engine stopped unexpectedly. Tests written so far are complete, so run again to carry on.\n${this.#stderr}`.trim(),
    );
  }
}
