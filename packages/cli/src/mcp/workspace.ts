import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import {
  ancestorsOf,
  Engine,
  isWithin,
  projectRootOf,
  realPath,
  TestwrightError,
  workspaceRootOf,
} from '@testwright/core/client';
import pLimit from 'p-limit';

/** The folders that an agent may name, and the one warm engine that works in them, a call at a time. */
export class Workspace {
  /** What paths are relative to. */
  readonly cwd: string;
  readonly #root: string;
  readonly #oneAtATime = pLimit(1);
  #engine: Engine | undefined;

  constructor(cwd: string) {
    this.cwd = realPath(cwd);
    this.#root = workspaceRootOf(projectRootOf(this.cwd));
  }

  /** Runs `work` with the engine in the project of the first of `paths`, all of which must lie in the workspace. */
  withEngine<T>(paths: string[], signal: AbortSignal, work: (engine: Engine) => Promise<T>): Promise<T> {
    const [folder = this.cwd] = paths.map((path) => this.#folderOf(path));
    return this.#oneAtATime(() => {
      signal.throwIfAborted();
      if (!this.#engine?.isAlive) this.#engine = new Engine(folder);
      else if (this.#engine.root !== projectRootOf(folder)) this.#engine.moveTo(folder);
      return work(this.#engine);
    });
  }

  async close(): Promise<void> {
    this.#oneAtATime.clearQueue();
    await this.#engine?.close();
  }

  /** A link counts as the place that it leads to. */
  #folderOf(path: string): string {
    const real = realPath(ancestorsOf(resolve(this.cwd, path)).find((each) => existsSync(each))!);
    if (!isWithin(this.#root, real))
      throw new TestwrightError('BAD_USAGE', `${path} lies outside the workspace. Name a path within ${this.#root}.`);
    return statSync(real).isDirectory() ? real : dirname(real);
  }
}
