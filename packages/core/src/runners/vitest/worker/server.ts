// The main module of the process that holds the project's own Vitest and runs one test file for each message. It loads
// the config and transforms modules. Tests run in its workers, confined.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { rmSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import type { ProofEvent } from '../../../shared/jobs/proof-protocol.ts';
import { SERVER_VARIABLE, type RunRequest, type ServerSetup } from '../protocol.ts';
import { startVitest, type RunFile } from './project-vitest.ts';

const setup = JSON.parse(process.env[SERVER_VARIABLE]!) as ServerSetup;

// A worker in an endless loop would outlive this process.
const children = new Set<ChildProcess>();
subscribe('child_process', (message) => {
  const { process: child } = message as { process: ChildProcess };
  children.add(child.once('exit', () => children.delete(child)));
});
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(setup.scratch, { recursive: true, force: true, maxRetries: 3 });
});
process.on('disconnect', () => process.exit(0));

let started: Promise<RunFile> | undefined;
process.on('message', (request: RunRequest) => {
  void (started ??= startVitest(setup))
    .then((run) => run(request))
    .catch((error: unknown): ProofEvent[] => [{ failure: messageOf(error) }])
    .then((events) => process.send!(events));
});
