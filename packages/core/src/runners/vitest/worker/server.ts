// The main module of the process that holds the project's own Vitest and runs one test file for each message. It loads
// the config and transforms modules. Tests run in its workers, confined.
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import fs, { rmSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import type { ProofEvent } from '../../../shared/jobs/proof-protocol.ts';
import { BUNDLED_CONFIG } from '../../../shared/paths.ts';
import { SERVER_VARIABLE, type RunRequest, type ServerSetup } from '../protocol.ts';
import { startVitest, type RunFile } from './project-vitest.ts';

const setup = JSON.parse(process.env[SERVER_VARIABLE]!) as ServerSetup;

// A worker in an endless loop would outlive this process.
const children = new Set<ChildProcess>();
subscribe('child_process', (message) => {
  const { process: child } = message as { process: ChildProcess };
  children.add(child.once('exit', () => children.delete(child)));
});
// An exit while the config loads would leave Vite 5's copy of it in the project. So no such write may be under way then.
const bundledConfigs: string[] = [];
fs.promises.writeFile = new Proxy(fs.promises.writeFile, {
  async apply(write, self, args: [string, string]) {
    if (!BUNDLED_CONFIG.test(String(args[0]))) return Reflect.apply(write, self, args);
    bundledConfigs.push(args[0]);
    fs.writeFileSync(...args);
  },
});
process.on('exit', () => {
  for (const path of bundledConfigs) rmSync(path, { force: true });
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
