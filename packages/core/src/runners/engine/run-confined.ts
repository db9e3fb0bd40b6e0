import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import type { RunnerFault, VerifyRequest } from '../../engine/seams/test-runner.ts';
import { EVENTS_FD, PROOF_VARIABLE, type ProofEvent, type ProofSetup } from '../../shared/jobs/proof-protocol.ts';
import { CONFINING_FLAGS } from '../../shared/jobs/protocol.ts';

const LIMIT_MS = 120_000;
/** ts-jest holds a whole compiler beside the tests. */
const COMPILER_MIB = 1024;

export interface Launch {
  /** For Node, after the flags that confine it. */
  args: string[];
  setup: Pick<ProofSetup, 'texts' | 'resolutions' | 'entries' | 'esModules'>;
}

/** Runs one test file in a confined process of its own. `launch` is given the one folder that it may write in. */
export async function runConfined(
  { host, settings, signal }: VerifyRequest,
  launch: (scratch: string) => Launch | Promise<Launch>,
): Promise<RunnerFault[]> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-proof-')));
  try {
    const { args, setup } = await launch(scratch);
    const setupFile = join(scratch, 'setup.json');
    const { allowAddons, workerMemory } = settings;
    writeFileSync(
      setupFile,
      JSON.stringify({
        ...setup,
        scratch,
        allowAddons,
        readableRoots: [host.workspaceRoot, scratch],
      } satisfies ProofSetup),
    );
    const flags = [
      ...CONFINING_FLAGS,
      `--allow-fs-write=${scratch}`,
      `--max-old-space-size=${workerMemory + COMPILER_MIB}`,
      ...(allowAddons ? ['--allow-addons'] : []),
    ];
    const { PATH, SystemRoot } = process.env;
    const child = spawn(process.execPath, [...flags, ...args], {
      cwd: host.root,
      env: { PATH, SystemRoot, TMPDIR: scratch, NODE_ENV: 'test', NO_COLOR: '1', [PROOF_VARIABLE]: setupFile },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      timeout: LIMIT_MS,
      killSignal: 'SIGKILL',
      signal,
    });
    const [lines, stderr, [code]] = await Promise.all([
      textOf(child.stdio[EVENTS_FD] as Readable),
      textOf(child.stderr!),
      once(child, 'close'),
    ]);
    const events = lines
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line) as ProofEvent);
    const failures = events.filter(({ failure }) => failure !== undefined);
    if (failures.length === 0 && (code !== 0 || events.length === 0))
      failures.push({ failure: code === null ? 'it ran out of time or memory' : stderr || 'no test ran' });
    return failures.map(({ titles, failure }) => ({ titles, message: failure! }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
