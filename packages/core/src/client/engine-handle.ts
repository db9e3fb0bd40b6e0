import { fork, type ChildProcess } from 'node:child_process';
import { statSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setPriority } from 'node:os';
import { join } from 'node:path';
import type { CommandName, ReportOf, RequestOf } from '../main/engine/commands.ts';
import { TestwrightError } from '../shared/errors.ts';
import { INNER_RUN_VARIABLE, type FromEngine, type ToEngine } from '../shared/messages.ts';
import { bundledFile } from '../shared/package.ts';
import { projectRootOf, realPath, workspaceRootOf } from '../shared/paths.ts';
import { refusePlugNPlay } from '../shared/plug-n-play.ts';
import type { DraftChange } from '../shared/reports/drafts.ts';
import type { EngineEvent, GenerateReport } from '../shared/reports/generate.ts';
import type { GenerateRequest } from '../shared/requests.ts';
import { Store } from '../shared/store.ts';
import { isTurnMessage, serveTurns, TURNS_VARIABLE, type TurnKeeper } from '../shared/turns.ts';
import { checkUpToDate } from '../shared/up-to-date/record.ts';

/** A quarter of a busy core. Any less, and a loaded machine could push a worker past its time limits. */
const BACKGROUND_PRIORITY = 5;

export interface Listening {
  onEvent?(event: EngineEvent): void;
  signal?: AbortSignal;
}

export interface EngineOptions {
  env?: NodeJS.ProcessEnv;
  /** Shares caps with other engines. */
  turns?: TurnKeeper;
  /** Lets other programs go first for the processor. */
  isBackground?: boolean;
  /** Hears of every write that a watch request makes, even after the request was cancelled. */
  onDrafts?(changes: DraftChange[]): void;
}

interface Pending extends Listening {
  resolve(report: unknown): void;
  reject(error: unknown): void;
}

/**
 * A handle on the engine's process for one project. The process starts with the first command that has work to do, and
 * stays warm between commands, which run one at a time.
 */
export class Engine {
  #root!: string;
  readonly #options: EngineOptions;
  #env!: NodeJS.ProcessEnv;
  readonly #pending = new Map<number, Pending>();
  #child: ChildProcess | undefined;
  #exited = Promise.resolve();
  #isClosed = false;
  #nextId = 0;
  #stderr = '';

  /** `folder` is the project's root, or any folder within the project. */
  constructor(folder: string, options: EngineOptions = {}) {
    this.#options = options;
    this.moveTo(folder, options.env);
  }

  get root(): string {
    return this.#root;
  }

  /** Turns to another project once no command is running. Only the loaded compiler and Vitest carry over. */
  moveTo(folder: string, env: NodeJS.ProcessEnv = process.env): void {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new TestwrightError('PATH_NOT_FOUND', `${folder} is not a folder. Name the root of the project.`);
    this.#root = projectRootOf(realPath(folder));
    refusePlugNPlay(this.#root);
    this.#env = {
      ...env,
      NODE_ENV: 'test',
      VITEST: 'true',
      TEST: 'true',
      [TURNS_VARIABLE]: this.#options.turns ? '1' : '',
      [INNER_RUN_VARIABLE]: '1',
    };
    this.#send({ type: 'move', root: this.#root, env: this.#env });
  }

  get isAlive(): boolean {
    return this.#child?.connected ?? !this.#isClosed;
  }

  /** Whether `generate` is known to have nothing to do. It takes milliseconds, and starts no process. */
  async isUpToDate(request: GenerateRequest): Promise<boolean> {
    return (await checkUpToDate(this.root, request, this.#env)) !== undefined;
  }

  async run<Name extends CommandName>(
    command: Name,
    request: RequestOf<Name>,
    { onEvent, signal }: Listening = {},
  ): Promise<ReportOf<Name>> {
    const known = command === 'generate' ? await this.#replay(request as GenerateRequest, onEvent) : undefined;
    signal?.throwIfAborted();
    if (known) return known as ReportOf<Name>;
    if (!this.isAlive) throw this.#stopped();
    this.#child ??= this.#start();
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
    this.#isClosed = true;
    if (this.#child?.connected) this.#child.disconnect();
    return this.#exited;
  }

  /** Like `close`, but this process need not stay for the end. */
  release(): void {
    void this.close();
    this.#child?.unref();
    (this.#child?.stderr as Socket | undefined)?.unref();
  }

  async #replay(request: GenerateRequest, onEvent: Listening['onEvent']): Promise<GenerateReport | undefined> {
    // A watch process wants a warm engine, work or no work.
    if (request.watch) return undefined;
    const started = performance.now();
    const report = (await checkUpToDate(this.root, request, this.#env))?.();
    if (!report) return undefined;
    onEvent?.({ type: 'planned', files: report.files.map(({ source }) => source) });
    for (const file of report.files) onEvent?.({ type: 'file-finished', source: file.source, report: file });
    return { ...report, seconds: (performance.now() - started) / 1000 };
  }

  #start(): ChildProcess {
    const { turns, isBackground } = this.#options;
    const child = fork(bundledFile('engine'), [this.root], {
      cwd: this.root,
      // From Node 22 on, the compiler and Vitest then load from compiled code.
      env: {
        NODE_COMPILE_CACHE: join(new Store(workspaceRootOf(this.root), this.root).folder, '../compiled'),
        ...this.#env,
      },
      // With plenty of memory free, V8 would let the heap grow to several times what is live.
      execArgv: ['--heap-growing-percent=40', '--max-semi-space-size=32', '--stack-size=3900'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      // Its own process group, which it can end as a whole, and which a terminal's Ctrl-C does not interrupt mid-write.
      detached: process.platform !== 'win32',
    });
    child.stderr!.on('data', (chunk: Buffer) => (this.#stderr = (this.#stderr + chunk.toString()).slice(-4000)));
    child.on('message', (message: FromEngine) => isTurnMessage(message) || this.#receive(message));
    this.#exited = new Promise((resolve) => child.on('exit', () => resolve(this.#onExit(child))).on('error', () => {}));
    if (turns) serveTurns(child, turns);
    try {
      if (isBackground && child.pid) setPriority(child.pid, BACKGROUND_PRIORITY);
    } catch {
      // It has inherited a lower priority still.
    }
    return child;
  }

  #send(message: ToEngine): void {
    if (this.#child?.connected) this.#child.send(message, () => {});
  }

  #receive(message: FromEngine): void {
    const pending = this.#pending.get(message.id);
    if (message.type === 'drafts') this.#options.onDrafts?.(message.changes);
    else if (message.type === 'event') pending?.onEvent?.(message.event);
    else if (message.type === 'done') pending?.resolve(message.report);
    else
      pending?.reject(message.code ? new TestwrightError(message.code, message.message) : new Error(message.message));
  }

  #onExit(child: ChildProcess): void {
    try {
      // An engine that crashed could not end its workers.
      if (process.platform !== 'win32') process.kill(-child.pid!, 'SIGKILL');
    } catch {
      // None is left.
    }
    child.stderr!.destroy();
    for (const { reject } of this.#pending.values()) reject(this.#stopped());
  }

  #stopped(): TestwrightError {
    return new TestwrightError(
      'ENGINE_STOPPED',
      `The engine stopped unexpectedly. Tests written so far are complete, so run again to carry on.\n${this.#stderr}`.trim(),
    );
  }
}
