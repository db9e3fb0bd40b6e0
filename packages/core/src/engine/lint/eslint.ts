import { fork, type ChildProcess } from 'node:child_process';
import pLimit from 'p-limit';
import { bundledFile } from '../../shared/package.ts';
import { TOOL_LIMIT_MS } from '../../shared/run-tool.ts';
import type { EslintReply, EslintRequest, EslintResult } from './eslint-server.ts';

const IDLE_MS = 60_000;
const MAX_STDERR_LENGTH = 4000;
/** Shared configs offer no installs in CI, where typescript-eslint would otherwise expect files never to change. */
const ENV = { CI: 'true', TSESTREE_SINGLE_RUN: 'false' };

/** The project's ESLint for one config, in a process that starts when asked and ends when idle or `signal` aborts. */
export class EslintProcess {
  readonly #args: string[];
  readonly #home: string;
  readonly #signal: AbortSignal;
  readonly #oneAtATime = pLimit(1);
  #child: ChildProcess | undefined;
  #stderr = '';
  #timer: NodeJS.Timeout | undefined;

  /** `folder` is the package's, and `home` the config's. */
  constructor(folder: string, home: string, isFlat: boolean, signal: AbortSignal) {
    this.#args = [folder, isFlat ? 'flat' : 'eslintrc'];
    this.#home = home;
    this.#signal = signal;
    signal.addEventListener('abort', () => this.close());
  }

  lint(request: EslintRequest): Promise<EslintResult> {
    return this.#oneAtATime(async () => {
      this.#signal.throwIfAborted();
      const child = (this.#child ??= this.#start());
      this.#closeIn(TOOL_LIMIT_MS);
      const reply = await new Promise<EslintReply>((resolve) => {
        const settle = (value: EslintReply): void => {
          child.off('message', settle).off('close', onClose);
          resolve(value);
        };
        // ESLint's own command would succeed at this point too, having objected to nothing.
        const onClose = (code: number | null): void =>
          settle(code === 0 ? { messages: [] } : { error: this.#stderr || 'It did not finish.' });
        child.on('message', settle).on('close', onClose).send(request);
      });
      this.#signal.throwIfAborted();
      this.#closeIn(IDLE_MS);
      if ('error' in reply) throw new Error(reply.error);
      return reply;
    });
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
  }

  #closeIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.close(), ms).unref();
  }

  #start(): ChildProcess {
    const child = fork(bundledFile('eslint-server'), this.#args, {
      cwd: this.#home,
      env: { ...process.env, ...ENV },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#stderr = '';
    child.stderr!.on('data', (chunk: Buffer) => (this.#stderr = (this.#stderr + chunk).slice(-MAX_STDERR_LENGTH)));
    child.on('error', ({ message }) => (this.#stderr += message));
    return child.on('exit', () => this.#child === child && (this.#child = undefined));
  }
}
