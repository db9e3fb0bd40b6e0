import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import workerThreads from 'node:worker_threads';
import { watchAddons } from './addons.ts';
import { refuse } from './attempts.ts';
import { guardFiles } from './files.ts';
import { guardNetwork } from './network.ts';
import type { NewFiles } from './new-files.ts';
import { forbid } from './patch.ts';

/** Refuses the effects that Node's permission model allows, and logs each attempt. Only a project's own runner may write, to `scratch`. */
export function guardEffects(readableRoots: string[], scratch?: string, newFiles?: NewFiles): void {
  const { permission } = process as { permission?: { has(scope: string): boolean } };
  const denied = ['fs.write', 'child', ...(scratch ? [] : ['worker'])];
  if (!permission || denied.some((scope) => permission.has(scope))) {
    throw new Error("Node's permission model is not in force.");
  }
  guardFiles(readableRoots, scratch, newFiles);
  guardNetwork();
  forbid(childProcess, 'child_process', /^(spawn|exec|fork)/);
  forbid(workerThreads, 'worker_threads', /^Worker$/);
  forbid(process, 'process', /^(kill|_kill|chdir|abort|execve|setuid|setgid|loadEnvFile)$/);
  guardSqlite();
  watchAddons();
  syncBuiltinESMExports();
}

function guardSqlite(): void {
  const sqlite = process.getBuiltinModule('node:sqlite') as { DatabaseSync: new (path: unknown) => object } | undefined;
  if (!sqlite) return;
  sqlite.DatabaseSync = new Proxy(sqlite.DatabaseSync, {
    construct: (target, args, newTarget) =>
      args[0] === ':memory:' ? Reflect.construct(target, args, newTarget) : refuse('opening a SQLite file'),
  });
  forbid(sqlite, 'sqlite', /^backup$/);
}
