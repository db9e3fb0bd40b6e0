import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import type { FileFault } from '../../engine/gate/gate.ts';
import type { TestFile } from '../../engine/project/discover.ts';
import type { Toolchain } from '../../engine/toolchain.ts';
import { EVENTS_FD, PROOF_VARIABLE, type ProofEvent, type ProofSetup } from '../../shared/jobs/proof-protocol.ts';
import { CONFINING_FLAGS } from '../../shared/jobs/protocol.ts';
import { launchJest } from '../jest/engine/launch.ts';
import { launchNode } from '../node/engine/launch.ts';
import { RUNNER_TITLES, type Runner } from './runner.ts';

const LIMIT_MS = 120_000;
/** ts-jest holds a whole compiler beside the tests. */
const COMPILER_MIB = 1024;

/** What fails when the project's own runner, confined, runs a test file with this text. */
export async function faultsUnder(
  runner: Runner,
  toolchain: Toolchain,
  test: TestFile,
  text: string,
  signal: AbortSignal,
): Promise<FileFault[]> {
  const { root, host, settings } = toolchain.project;
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'testwright-proof-')));
  try {
    const { args, setup } =
      runner.name === 'jest'
        ? launchJest(runner, test.path, text, scratch)
        : await launchNode(toolchain, runner, test, text);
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
      cwd: root,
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
    return failures.map(({ titles, failure }) => ({
      titles,
      isFromRunner: true,
      reason: `it fails under ${RUNNER_TITLES[runner.name]}: ${stripVTControlCharacters(failure!)
        .trim()
        .split(/\s*\n\s*/)
        .slice(0, 4)
        .join(' ')}`,
    }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
