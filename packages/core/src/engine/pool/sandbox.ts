import pLimit, { type LimitFunction } from 'p-limit';
import type { TestProject } from 'vitest/node';
import { outsideEnvOf, projectIn } from '../../host/engine/config-views.ts';
import { environmentParentsOf, type VitestHost } from '../../host/engine/vitest-host.ts';
import type { Settings } from '../../shared/config/schema.ts';
import { standInOfVariable } from '../../shared/env-files.ts';
import type { JobInput, JobName, JobOutput } from '../../shared/jobs/jobs.ts';
import type { Activity, TestEnvironment } from '../../shared/jobs/protocol.ts';
import { BOOLEAN_VARIABLES } from '../../shared/outside-inputs.ts';
import type { View } from '../../shared/views.ts';
import { ZONES } from '../../shared/zones.ts';
import type { Sources } from '../mutation/instrument/sources.ts';
import { exampleVariablesIn } from '../project/example-variables.ts';
import type { Secrets } from '../project/secrets.ts';
import type { ProjectRunner } from '../seams/test-runner.ts';
import { Pipeline } from './pipeline.ts';
import { JobError, WorkerCrash, WorkerProcess } from './worker-process.ts';

const DAY_MS = 86_400_000;

const MAX_CRASHES_PER_JOB = 12;
const PASSED_ON = /^(PATH|SystemRoot|TMPDIR|TEMP|TMP)$/i;
const RUNNER_VARIABLES = { NODE_ENV: 'test', TEST: 'true', VITEST: 'true', VITEST_MODE: 'RUN' };
const VITE_VARIABLES = ['MODE', 'BASE_URL', ...BOOLEAN_VARIABLES];
/** A package loads once in a worker, so what it makes of the usual variables shows only in a worker that has others. */
const OTHER_SHELL = {
  CI: 'true',
  GITHUB_ACTIONS: 'true',
  FORCE_COLOR: '1',
  TERM: 'xterm-256color',
  HOME: '/Users/grace',
  USER: 'grace',
  SHELL: '/bin/zsh',
};

/** Where a job runs. */
export interface WorkerProfile {
  project: TestProject;
  environment: TestEnvironment;
  /** Uninstrumented code in another zone, locale and year, for the final proof. */
  isElsewhere?: boolean;
  /** For the user's existing tests, which may compare with the real values of secrets. */
  hasRealValues?: boolean;
  /** For those of them that read the shell. A package may keep what it reads, so they get workers of their own. */
  shell?: ReadonlyMap<string, string>;
  /** Elsewhere, but packages load as if the test file had set each variable that they read. */
  hasPackageStubs?: boolean;
}

export interface JobOptions<Output = never> {
  overlay?: ReadonlyMap<string, string>;
  signal?: AbortSignal;
  /** It runs the user's own tests, for which packages load as they are. */
  isHandWritten?: boolean;
  /** What an earlier job left in the worker could explain this output, so only a fresh worker is believed. */
  isDoubtful?(output: Output): boolean;
}

/** The one way to run the user's code: a pool of warm, confined workers. */
export class Sandbox {
  /** The project's git-ignored paths, which seem absent to confined code. */
  ignored: string[] = [];
  /** The variables that the project's runner sets by itself, which tests may rely on. */
  readonly #runnerVariables: string[];
  readonly #loading: Pick<ProjectRunner, 'requireAliases' | 'hasLiveExports'>;
  readonly #host: VitestHost;
  readonly #pipeline: Pipeline;
  readonly #settings: Settings;
  readonly #examples: Record<string, string>;
  readonly #all = new Map<WorkerProcess, string>();
  /** However many jobs are asked for, no more workers run than memory was planned for. */
  readonly #turns: LimitFunction;
  readonly #proofTurns: LimitFunction;
  #idle: { key: string; worker: WorkerProcess }[] = [];

  constructor(
    host: VitestHost,
    sources: Sources,
    settings: Settings,
    secrets: Secrets,
    { variables, requireAliases, hasLiveExports }: ProjectRunner,
  ) {
    this.#runnerVariables = variables ?? [...Object.keys(RUNNER_VARIABLES), ...VITE_VARIABLES];
    this.#loading = { requireAliases, hasLiveExports };
    this.#examples = exampleVariablesIn([host.workspaceRoot, host.root], secrets);
    this.#host = host;
    this.#pipeline = new Pipeline(sources);
    this.#settings = settings;
    this.#turns = pLimit(settings.workers);
    this.#proofTurns = pLimit(Math.ceil(settings.workers / 4));
  }

  /** Starts a worker now, so that it boots while the engine does something else. The proof needs only one. */
  warm(profile: WorkerProfile): void {
    const key = keyOf(profile);
    const running = [...this.#all].filter(
      ([worker, each]) => each === key && worker.isUsable && !worker.hidesTouches,
    ).length;
    const isWaiting = this.#idle.some(
      (entry) => entry.key === key && entry.worker.isUsable && !entry.worker.hidesTouches,
    );
    if (!isWaiting && running < (profile.isElsewhere ? 1 : this.#settings.workers))
      this.#idle.push({ key, worker: this.#start(profile) });
  }

  /** Runs a job. If one mutant, test or program takes the worker down, the job runs again and is told to avoid it. */
  async run<Name extends JobName>(
    profile: WorkerProfile,
    job: Name,
    input: Omit<JobInput<Name>, 'fatal'>,
    options: JobOptions<JobOutput<Name>> = {},
  ): Promise<JobOutput<Name>> {
    const fatal: Activity[] = [];
    for (;;) {
      try {
        const inTurn = profile.isElsewhere ? this.#proofTurns : this.#turns;
        return await inTurn(() => this.#runOnce(profile, job, { ...input, fatal }, options));
      } catch (error) {
        options.signal?.throwIfAborted();
        if (!(error instanceof WorkerCrash) || fatal.length >= MAX_CRASHES_PER_JOB) throw error;
        const { kind, id } = error.activity;
        if (kind === 'load' || kind === 'other' || fatal.some((known) => known.kind === kind && known.id === id))
          throw error;
        fatal.push(error.activity);
      }
    }
  }

  invalidate(paths: string[]): void {
    for (const worker of this.#all.keys()) for (const path of paths) worker.stale.add(path);
  }

  close(): void {
    for (const worker of this.#all.keys()) worker.close();
    this.#all.clear();
    this.#idle = [];
  }

  async #runOnce<Output>(
    profile: WorkerProfile,
    job: string,
    input: unknown,
    options: JobOptions<Output>,
    needsFresh = false,
  ): Promise<Output> {
    const { overlay = new Map(), signal, isDoubtful, isHandWritten = false } = options;
    signal?.throwIfAborted();
    const key = keyOf(profile);
    this.#idle = this.#idle.filter(({ worker }) => worker.isUsable);
    // Trying mutants on hand-written tests observes nothing, and an application's packages take seconds to load.
    const mayMissTouches = isHandWritten && job !== 'baseline';
    const positionOf = (hidesTouches: boolean): number =>
      this.#idle.findLastIndex(
        (entry) =>
          entry.key === key && entry.worker.hidesTouches === hidesTouches && (entry.worker.isFresh || !needsFresh),
      );
    const position = mayMissTouches && positionOf(true) !== -1 ? positionOf(true) : positionOf(false);
    const worker = position === -1 ? this.#start(profile) : this.#idle.splice(position, 1)[0]!.worker;
    const { isFresh } = worker;
    const abandon = (): void => worker.close();
    signal?.addEventListener('abort', abandon);
    try {
      const output = (await worker.run(job, input, overlay, this.ignored)) as Output;
      if (isFresh || !isDoubtful?.(output)) return output;
      worker.close();
    } catch (error) {
      if (isFresh || !(error instanceof JobError)) throw error;
    } finally {
      signal?.removeEventListener('abort', abandon);
      const kept = this.#idle.filter((entry) => entry.worker.hidesTouches);
      if (worker.hidesTouches && !isHandWritten) worker.close();
      else if (worker.hidesTouches && kept.length >= this.#settings.workers) kept[0]!.worker.close();
      this.#idle = this.#idle.filter((entry) => entry.worker.isUsable);
      if (worker.isUsable) this.#idle.push({ key, worker });
      if (this.#idle.length > this.#settings.workers * 2 + 2) this.#idle.shift()!.worker.close();
      for (const known of this.#all.keys()) if (!known.isUsable) this.#all.delete(known);
    }
    return this.#runOnce(profile, job, input, options, true);
  }

  #start(profile: WorkerProfile): WorkerProcess {
    const { environment, isElsewhere = false } = profile;
    const view: View = isElsewhere ? 'clone' : profile.hasRealValues ? 'real' : 'standIn';
    const project = projectIn(this.#host.views, profile.project, view);
    const locale = isElsewhere ? 'tr_TR.UTF-8' : 'en_US.UTF-8';
    const outside = outsideEnvOf(this.#host.views, profile.project);
    const configured = Object.keys(project.serializedConfig.env).filter(
      (name) => !outside.includes(name) && !VITE_VARIABLES.includes(name),
    );
    const given = profile.project.serializedConfig.env as Record<string, string>;
    const standIns = Object.fromEntries(outside.map((name) => [name, standInOfVariable(name, String(given[name]), 1)]));
    const worker = new WorkerProcess(this.#host, this.#pipeline, {
      project,
      environment,
      isInstrumented: !isElsewhere,
      view,
      env: {
        ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
        ...RUNNER_VARIABLES,
        ...(isElsewhere ? OTHER_SHELL : { NO_COLOR: '1', FORCE_COLOR: '0' }),
        LANG: locale,
        LC_ALL: locale,
        ...Object.fromEntries(profile.shell ?? []),
        TZ: isElsewhere ? ZONES.farEast : (new Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC'),
      },
      testEnv: project.serializedConfig.env as Record<string, string>,
      setup: {
        vitestUrl: this.#host.runtimeUrl,
        environmentParents: environmentParentsOf(project),
        readableRoots: [this.#host.workspaceRoot],
        clockShiftMs: isElsewhere ? Math.round(1234.4 * DAY_MS) : 0,
        workspaceRoot: this.#host.workspaceRoot,
        machine: Number(isElsewhere),
        fixedVariables: [...this.#runnerVariables, ...configured],
        exampleVariables: isElsewhere ? { ...standIns, ...this.#examples } : this.#examples,
        ...this.#loading,
        hasPackageStubs: profile.hasPackageStubs,
      },
      memoryMib: this.#settings.workerMemory,
      allowAddons: this.#settings.allowAddons,
    });
    this.#all.set(worker, keyOf(profile));
    return worker;
  }
}

function keyOf({ project, environment, isElsewhere, hasRealValues, hasPackageStubs, shell }: WorkerProfile): string {
  const flags = [isElsewhere, hasRealValues, hasPackageStubs].map(Boolean);
  return JSON.stringify([project.name, project.config.root, environment, flags, shell && [...shell]]);
}
