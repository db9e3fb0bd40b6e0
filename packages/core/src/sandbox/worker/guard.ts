// Preloaded into every worker. Node's permission model denies writes, processes, threads and addons; this closes what
// that model leaves open, and logs each attempt. Any failure here stops the worker before user code runs.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import workerThreads from 'node:worker_threads';
import { refuse } from './attempts.ts';
import { guardFiles } from './guard-files.ts';
import { guardNetwork } from './guard-network.ts';
import { forbid } from './patch.ts';
import './pulse.ts';
import { setup } from './setup.ts';

const { permission } = process as { permission?: { has(scope: string): boolean } };
if (!permission || ['fs.write', 'child', 'worker'].some((scope) => permission.has(scope))) {
  throw new Error("Node's permission model is not in force.");
}

guardFiles(setup.readableRoots);
guardNetwork();
forbid(childProcess, 'child_process', /^(spawn|exec|fork)/);
forbid(workerThreads, 'worker_threads', /^Worker$/);
forbid(process, 'process', /^(kill|_kill|chdir|abort|execve|setuid|setgid|loadEnvFile)$/);
guardSqlite();
if (setup.clockShiftMs !== 0) shiftClock(setup.clockShiftMs);
syncBuiltinESMExports();

const exit = process.exit.bind(process);
process.on('disconnect', () => exit(0));

function guardSqlite(): void {
  const sqlite = process.getBuiltinModule('node:sqlite') as { DatabaseSync: new (path: unknown) => object } | undefined;
  if (!sqlite) return;
  sqlite.DatabaseSync = new Proxy(sqlite.DatabaseSync, {
    construct: (target, args, newTarget) =>
      args[0] === ':memory:' ? Reflect.construct(target, args, newTarget) : refuse('opening a SQLite file'),
  });
  forbid(sqlite, 'sqlite', /^backup$/);
}

function shiftClock(shiftMs: number): void {
  const realNow = Date.now;
  Date.now = () => realNow() + shiftMs;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [target.now()], newTarget),
    apply: (target) => String(new target(target.now())),
  });
}
