import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { messageOf, TestwrightError } from '../../shared/errors.ts';

export interface LlamaOptions {
  /** The `llama-server` program: a path, or a name on the PATH. */
  program: string;
  modelPath: string;
  name: string;
  /** 0 picks a free port. */
  port: number;
  contextTokens: number;
  onLog?: (line: string) => void;
  /** Stops the server. */
  signal: AbortSignal;
}

export interface LocalServer {
  baseUrl: string;
  /** Settles once the process has ended: with nothing if `signal` stopped it, and otherwise with the reason. */
  ended: Promise<TestwrightError | undefined>;
}

const HOST = '127.0.0.1';
const LOG_LINES_IN_ERROR = 6;
const POLL_MS = 100;

/** Worth calling before a download of several gigabytes. */
export async function requireLlamaServer(program: string): Promise<void> {
  try {
    await promisify(execFile)(program, ['--version']);
  } catch (error) {
    throw new TestwrightError(
      'MODEL_UNUSABLE',
      [
        `Cannot run ${program} (${messageOf(error).trim()}). It comes with llama.cpp; get that in one of these ways:`,
        '  brew install llama.cpp',
        '  winget install llama.cpp',
        '  conda install -c conda-forge llama.cpp',
        '  https://github.com/ggml-org/llama.cpp/releases',
        'If it is installed but not on the PATH, pass --llama-server FILE.',
      ].join('\n'),
    );
  }
}

/** Starts `llama-server` on loopback, and resolves once its model is loaded. */
export async function startLlamaServer(options: LlamaOptions): Promise<LocalServer> {
  const { program, modelPath, name, contextTokens, onLog, signal } = options;
  const port = await freePort(options.port);
  // A single slot gets the whole context window.
  const flags = { model: modelPath, alias: name, host: HOST, port, 'ctx-size': contextTokens, parallel: 1 };
  const child = spawn(
    program,
    Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, String(value)]),
    { stdio: ['ignore', 'pipe', 'pipe'], signal },
  );

  let lastLines: string[] = [];
  const log = (line: string): void => {
    lastLines = [...lastLines, line].slice(-LOG_LINES_IN_ERROR);
    onLog?.(line);
  };
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', log);
  child.on('error', (error) => log(error.message));
  const ended = new Promise<TestwrightError | undefined>((resolve) => {
    child.on('close', (code, killedBy) => {
      const message = [`llama-server ended (${killedBy ?? `exit code ${code}`}). Its log ends with:`, ...lastLines];
      resolve(signal.aborted ? undefined : new TestwrightError('MODEL_UNUSABLE', message.join('\n  ')));
    });
  });

  const origin = `http://${HOST}:${port}`;
  while (!(await isHealthy(origin, signal))) {
    const failure = await Promise.race([ended, sleep(POLL_MS)]);
    signal.throwIfAborted();
    if (failure) throw failure;
  }
  return { baseUrl: `${origin}/v1`, ended };
}

/** Without this check, another server on the port would pass the health check in place of ours. */
async function freePort(wanted: number): Promise<number> {
  const probe = createServer().listen(wanted, HOST);
  try {
    await once(probe, 'listening');
  } catch (error) {
    throw new TestwrightError(
      'MODEL_UNUSABLE',
      `Cannot use port ${wanted} (${messageOf(error)}). Pass another --port.`,
    );
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

async function isHealthy(origin: string, signal: AbortSignal): Promise<boolean> {
  try {
    const response = await fetch(`${origin}/health`, { signal });
    await response.body?.cancel();
    return response.ok;
  } catch {
    return false;
  }
}
