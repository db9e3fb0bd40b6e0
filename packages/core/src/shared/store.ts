import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from './files.ts';

/** A disposable cache of JSON values. It lies in `node_modules`, where no watcher or `git status` sees it. */
export class Store {
  readonly folder: string;

  constructor(workspaceRoot: string, root: string) {
    this.folder = join(workspaceRoot, 'node_modules/.cache/testwright', hashOf(root).slice(0, 12));
  }

  read<T>(name: string): T | undefined {
    try {
      return JSON.parse(readFileSync(this.#pathOf(name), 'utf8')) as T;
    } catch {
      return undefined;
    }
  }

  write(name: string, value: unknown): void {
    try {
      // Not through `atomically`, whose signal handlers would land in the process that hosts the plugin.
      const draft = `${this.#pathOf(name)}.${process.pid}`;
      mkdirSync(this.folder, { recursive: true });
      writeFileSync(draft, JSON.stringify(value));
      renameSync(draft, this.#pathOf(name));
    } catch {
      // A read-only checkout only costs the next run its head start.
    }
  }

  #pathOf(name: string): string {
    return join(this.folder, `${hashOf(name)}.json`);
  }
}
