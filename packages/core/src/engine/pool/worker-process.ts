import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { startWorker } from '../../host/engine/start-worker.ts';
import type { VitestHost } from '../../host/engine/vitest-host.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { FileProblem } from '../../shared/file-problem.ts';
import {
  CONFINING_FLAGS,
  SETUP_VARIABLE,
  type Activity,
  type JobRequest,
  type JobResponse,
  type TestEnvironment,
  type WorkerSetup,
} from '../../shared/jobs/protocol.ts';
import { bundledFile } from '../../shared/package.ts';
import type { View } from '../../shared/views.ts';
import type { Pipeline } from './pipeline.ts';
import { Watchdog, type Overrun } from './watchdog.ts';

const MIB = 2 ** 20;
const OFF_HEAP_MIB = 256;

export interface WorkerOptions {
  project: TestProject;
  environment: TestEnvironment;
  isInstrumented: boolean;
  view: View;
  env: Record<string, string>;
  /** The project's `test.env`, as the view has it. */
  testEnv: Record<string, string>;
  setup: Omit<WorkerSetup, 'newFilesFolder'>;
  memoryMib: number;
  allowAddons: boolean;
}

/** The worker died or was ended during a job. */
export class WorkerCrash extends FileProblem {
  readonly activity: Activity;

  constructor(reason: Overrun | 'exit', activity: Activity, detail: string) {
    const what = {
      time: 'did not finish in time',
      memory: 'used too much memory',
      exit: `ended the process (${detail})`,
    }[reason];
    super(
      'WORKER_CRASHED',
      `${activity.kind === 'load' ? 'Importing' : 'Running'} it ${what}.`,
      'Look for an endless loop or unbounded allocation, raise "workerMemory", or exclude the file.',
    );
    this.activity = activity;
  }
}

/** A job threw. */
export class JobError extends Error {}

/** One of the host's workers, started under Node's permission model, which serves jobs. */
export class WorkerProcess {
  /** Files that changed since this worker's last job. */
  readonly stale = new Set<string>();
  isUsable = true;
  /** It has been given no job yet. */
  isFresh = true;
  hidesTouches = false;
  readonly #child: ChildProcess;
  readonly #watchdog = new Watchdog();
  readonly #memoryBytes: number;
  readonly #newFilesFolder = join(realpathSync.native(tmpdir()), `testwright-files-${randomUUID()}`);
  readonly #ready: Promise<unknown>;
  #overlay: ReadonlyMap<string, string> = new Map();
  #waiting: { resolve(response: JobResponse): void; reject(error: Error): void } | undefined;
  #overrun: Overrun | undefined;
  #stderr = '';

  constructor(host: VitestHost, pipeline: Pipeline, options: WorkerOptions) {
    const { project, environment, isInstrumented, view } = options;
    this.#memoryBytes = (options.memoryMib + OFF_HEAP_MIB) * MIB;
    const setup: WorkerSetup = { ...options.setup, newFilesFolder: this.#newFilesFolder };
    this.#child = startWorker(host, {
      project,
      environment,
      entry: bundledFile('runner'),
      modules: pipeline.modulesFor({ project, isInstrumented, view, overlay: () => this.#overlay }),
      env: { ...options.env, [SETUP_VARIABLE]: JSON.stringify(setup) },
      testEnv: options.testEnv,
      nodeFlags: nodeFlags(options, this.#newFilesFolder),
      stdio: ['ignore', 'ignore', 'pipe', 'ipc', this.#watchdog.fd],
      onFailure: (cause) => this.#waiting?.reject(startError(environment, cause)),
    });
    this.#child.stderr!.on('data', (chunk: Buffer) => (this.#stderr = (this.#stderr + chunk.toString()).slice(-4000)));
    this.#child
      .on('error', () => this.close())
      .on('close', (code, signal) => this.#onExit(signal ?? `exit code ${code}`));
    this.#child.on('message', (message: Partial<JobResponse>) => {
      if (message.testwrightDone) this.#waiting?.resolve(message as JobResponse);
    });
    this.#ready = this.#exchange().then(({ output }) => Object.assign(host.setupVariables, output));
    this.#ready.catch(() => this.close());
  }

  async run(job: string, input: unknown, overlay: ReadonlyMap<string, string>, ignored: string[]): Promise<unknown> {
    this.isFresh = false;
    await this.#ready.catch((error: unknown) => {
      if (!(error instanceof WorkerCrash)) throw error;
      throw new TestwrightError(
        'NOT_CONFINED',
        `A confined worker could not start, so no code was run: ${error.message}. Check the project's Vitest set-up files.\n${this.#stderr}`,
      );
    });
    this.#overlay = overlay;
    const request: JobRequest = {
      testwrightJob: job,
      input,
      ignored,
      stale: [...new Set([...this.stale, ...overlay.keys()])],
    };
    this.stale.clear();
    const { output, error, isPolluted, hidesTouches = false } = await this.#exchange(request);
    this.hidesTouches = hidesTouches;
    for (const path of overlay.keys()) this.stale.add(path);
    if (isPolluted || error !== undefined) this.close();
    if (error !== undefined) throw new JobError(error);
    return output;
  }

  close(): void {
    this.isUsable = false;
    this.#child.kill('SIGKILL');
  }

  /** Waits for the answer to `request`, or with none for the worker to start. */
  async #exchange(request?: JobRequest): Promise<JobResponse> {
    if (!this.isUsable) throw new WorkerCrash('exit', { kind: 'other', id: 0 }, 'while idle');
    const stopWatching = this.#watchdog.watch(this.#child.pid!, this.#memoryBytes, (overrun) => {
      this.#overrun ??= overrun;
      this.close();
    });
    return new Promise<JobResponse>((resolve, reject) => {
      this.#waiting = { resolve, reject };
      if (request && this.#child.connected) this.#child.send(request, () => {});
    }).finally(stopWatching);
  }

  #onExit(detail: string): void {
    this.isUsable = false;
    const reason = this.#overrun ?? (/heap|allocation|invalid size/i.test(this.#stderr) ? 'memory' : 'exit');
    this.#waiting?.reject(new WorkerCrash(reason, this.#watchdog.activity, detail));
    this.#watchdog.close();
    rmSync(this.#newFilesFolder, { recursive: true, force: true });
  }
}

function nodeFlags({ memoryMib, allowAddons }: WorkerOptions, writable: string): string[] {
  return [
    ...CONFINING_FLAGS,
    `--allow-fs-write=${join(writable, '*')}`,
    ...(allowAddons ? ['--allow-addons'] : []),
    `--max-old-space-size=${memoryMib}`,
    '--max-semi-space-size=32',
    '--heap-growing-percent=50',
    `--import=${bundledFile('guard').href}`,
  ];
}

function startError(environment: TestEnvironment, cause: unknown): Error {
  const detail = (cause as { message?: string } | undefined)?.message ?? 'no reason given';
  return new FileProblem(
    'IMPORT_FAILED',
    `Vitest could not set up the "${environment.name}" environment: ${detail}`,
    'Install the package of that environment, or choose another.',
  );
}
