import { fork, type ChildProcess, type StdioOptions } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createBirpc } from 'birpc';
import type { TestProject } from 'vitest/node';
import type { TestEnvironment } from '../../shared/jobs/protocol.ts';
import { slash } from '../../shared/paths.ts';
import { STAND_INS_VARIABLE } from '../../shared/views.ts';
import { transformModule, workerMethods, type ModuleOverrides } from './module-server.ts';
import type { VitestHost } from './vitest-host.ts';

export interface WorkerStart {
  project: TestProject;
  environment: TestEnvironment;
  /** A module whose default export comes from `hostEntry`. */
  entry: URL;
  modules: ModuleOverrides;
  env: Record<string, string>;
  /** What stands for the project's `test.env`. */
  testEnv: Record<string, string>;
  nodeFlags: string[];
  stdio: StdioOptions;
  /** Vitest gave up before the entry took over. */
  onFailure(cause: unknown): void;
}

/** Starts one of Vitest's own fork workers, and answers what Vitest asks from inside it. Other messages are the caller's. */
export function startWorker(host: VitestHost, options: WorkerStart): ChildProcess {
  const { project, environment, entry, modules } = options;
  const testEnv = revised(modules, options.testEnv);
  const conditions = (project.vite.config.ssr.resolve?.conditions ?? []).map((name) => name.replace('|production', ''));
  const child = fork(join(host.node.distDir, 'workers/forks.js'), [], {
    cwd: host.root,
    env: { ...options.env, ...testEnv, [STAND_INS_VARIABLE]: JSON.stringify(modules.forRequire) },
    execArgv: [
      ...options.nodeFlags,
      '--experimental-import-meta-resolve',
      ...conditions.flatMap((name) => ['--conditions', name]),
    ],
    stdio: options.stdio,
    serialization: 'advanced',
  });
  const send = (message: object): void => void (child.connected && child.send(message, () => {}));
  const request = (message: object): void => send({ __vitest_worker_request__: true, ...message });

  // Vitest sets a worker up only for a test file, so it is given an empty one.
  const blankFile = slash(join(project.config.root, 'testwright-blank.js'));
  const withBlankFile: ModuleOverrides = {
    ...modules,
    isVirtual: (path) => path === blankFile || modules.isVirtual(path),
    codeOf: (path, vite) =>
      path === blankFile ? transformModule(project, vite, path, '') : modules.codeOf(path, vite),
  };
  const entryPath = slash(fileURLToPath(entry));
  createBirpc(workerMethods(host, project, withBlankFile, new Map([[entryPath, entry.href]])), {
    post: send,
    on: (listener) => void child.on('message', (message: object) => 't' in message && listener(message)),
    timeout: -1,
  });
  child.on('message', (message: Record<string, unknown>) => {
    if (!message.__vitest_worker_response__) return;
    // Vitest's loop never ends while our runner holds it, so `testfileFinished` means that the runner did not start.
    if (message.error || message.type === 'testfileFinished') return options.onFailure(message.error);
    if (message.type !== 'started') return;
    const providedContext = project.getProvidedContext();
    request({ type: 'run', context: { files: [{ filepath: blankFile }], providedContext, workerId: 1, environment } });
  });
  const context = { environment, config: workerConfig({ ...options, testEnv }, entryPath), pool: 'forks' };
  request({ type: 'start', poolId: 1, workerId: 1, options: {}, traces: {}, context });
  return child;
}

function revised<Values extends object>(modules: ModuleOverrides, values: Values): Values {
  const entries = Object.entries(values).map(([name, value]) => {
    const text = JSON.stringify(value) ?? '';
    const changed = modules.revise(text);
    return [name, changed === text ? value : JSON.parse(changed)];
  });
  return Object.fromEntries(entries) as Values;
}

function workerConfig({ project, testEnv, modules }: WorkerStart, runner: string): object {
  const config = project.serializedConfig;
  return {
    ...config,
    runner,
    env: testEnv,
    defines: revised(modules, config.defines ?? {}),
    isolate: true,
    browser: { ...config.browser, enabled: false },
    bail: 0,
    allowOnly: true,
    passWithNoTests: true,
    testNamePattern: undefined,
    disableConsoleIntercept: true,
    detectAsyncLeaks: false,
    coverage: { ...config.coverage, enabled: false },
    snapshotOptions: { ...config.snapshotOptions, updateSnapshot: 'new' },
    experimental: { ...config.experimental, viteModuleRunner: true },
  };
}
