import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { RunnerFault, VerifyRequest } from '../../../engine/seams/test-runner.ts';
import type { ProofEvent } from '../../../shared/jobs/proof-protocol.ts';
import { bundledFile } from '../../../shared/package.ts';
import {
  confiningFlags,
  faultsIn,
  LIMIT_MS,
  makeScratch,
  OUT_OF_LIMITS,
  scrubbedEnv,
} from '../../engine/confinement.ts';
import { SERVER_VARIABLE, type RunRequest, type ServerSetup } from '../protocol.ts';

/** How long the process has to end its workers and itself. */
const GRACE_MS = 2000;
const MAX_STDERR = 4000;
/** By these a provider finds its browser. */
const BROWSER_VARIABLE =
  /^(HOME|USERPROFILE|LOCALAPPDATA|PROGRAMFILES.*|XDG_CACHE_HOME|PLAYWRIGHT_BROWSERS_PATH|CHROME_(BIN|PATH))$/i;

export type FinalRequest = Omit<VerifyRequest, 'state' | 'read' | 'compilerOptionsOf'>;

/** Runs test files under the project's own Vitest. Starting that takes seconds, so one process serves them in turn. */
export class FinalRun {
  readonly #inTurn = pLimit(1);
  readonly #isInBrowser: boolean;
  #server: Server | undefined;

  constructor(isInBrowser: boolean) {
    this.#isInBrowser = isInBrowser;
  }

  verify(request: FinalRequest): Promise<RunnerFault[]> {
    return this.#inTurn(async () => {
      request.signal.throwIfAborted();
      if (!this.#server?.isUsable) this.#server = new Server(request, this.#isInBrowser);
      return this.#server.run(request);
    });
  }

  async close(): Promise<void> {
    await this.#server?.close();
  }
}

class Server {
  readonly #child: ChildProcess;
  readonly #exit: Promise<unknown>;
  #stderr = '';

  constructor({ host, settings }: FinalRequest, isInBrowser: boolean) {
    const scratch = makeScratch();
    const setup: ServerSetup = {
      root: host.root,
      configFile: settings.vitestConfig,
      isInBrowser,
      scratch,
      readableRoots: [host.workspaceRoot, scratch],
      workerFlags: [...confiningFlags(settings), `--import=${bundledFile('vitest-guard').href}`],
    };
    this.#child = fork(bundledFile('vitest-server'), {
      cwd: host.root,
      env: {
        ...(isInBrowser && browserVariables()),
        ...scrubbedEnv(scratch),
        TEST: 'true',
        VITEST: 'true',
        [SERVER_VARIABLE]: JSON.stringify(setup),
      },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.#child.stderr!.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(0, MAX_STDERR);
    });
    this.#exit = once(this.#child, 'exit').catch(() => {});
  }

  get isUsable(): boolean {
    return this.#child.connected;
  }

  async run({ testFile, text, project, host, secrets, signal }: FinalRequest): Promise<RunnerFault[]> {
    // The host has loaded the same config, so whatever that takes from `.env` files is among these.
    const variables = { ...process.env, ...project.serializedConfig.env };
    const harmless = secrets.removeFrom(variables);
    const request: RunRequest = {
      testFile,
      text,
      withheld: Object.keys(variables).filter((name) => !(name in harmless)),
      defaults: host.setupVariables,
      provided: { ...project.getProvidedContext() },
    };
    this.#stderr = '';
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), LIMIT_MS);
    try {
      this.#child.send(request);
      const reply = once(this.#child, 'message', { signal: AbortSignal.any([signal, limit.signal]) });
      const [events] = await Promise.race([reply as Promise<[ProofEvent[]]>, this.#exit.then(() => [])]);
      return events ? faultsIn(events) : [{ message: this.#stderr || OUT_OF_LIMITS }];
    } catch (error) {
      await this.close();
      signal.throwIfAborted();
      if (limit.signal.aborted) return [{ message: OUT_OF_LIMITS }];
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await Promise.race([this.#exit, delay(GRACE_MS, undefined, { ref: false })]);
    this.#child.kill('SIGKILL');
  }
}

function browserVariables(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => BROWSER_VARIABLE.test(name)));
}
