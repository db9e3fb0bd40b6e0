import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import type { RunnerFault, VerifyRequest } from '../../engine/seams/test-runner.ts';
import { EVENTS_FD, PROOF_VARIABLE, type ProofEvent, type ProofSetup } from '../../shared/jobs/proof-protocol.ts';
import { confiningFlags, faultsIn, LIMIT_MS, makeScratch, OUT_OF_LIMITS, scrubbedEnv } from './confinement.ts';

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
  const scratch = makeScratch();
  try {
    const { args, setup } = await launch(scratch);
    const setupFile = join(scratch, 'setup.json');
    const { allowAddons } = settings;
    writeFileSync(
      setupFile,
      JSON.stringify({
        ...setup,
        scratch,
        allowAddons,
        readableRoots: [host.workspaceRoot, scratch],
      } satisfies ProofSetup),
    );
    const flags = [...confiningFlags(settings, COMPILER_MIB), `--allow-fs-write=${scratch}`];
    const child = spawn(process.execPath, [...flags, ...args], {
      cwd: host.root,
      env: { ...scrubbedEnv(scratch), [PROOF_VARIABLE]: setupFile },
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
    const silence = code === null ? OUT_OF_LIMITS : stderr || 'no test ran';
    const faults = faultsIn(events, silence);
    return faults.length === 0 && code !== 0 ? [{ message: silence }] : faults;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
