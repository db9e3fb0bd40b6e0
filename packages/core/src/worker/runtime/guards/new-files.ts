// Hand-written tests often make temporary files. Those go to a folder of the worker's own, under the same path, and
// are read back from there. What is on disk already can never be changed.
import fs from 'node:fs';
import { dirname, join, sep } from 'node:path';

const { existsSync, lstatSync, mkdirSync, rmSync } = fs;
const realpathSync = fs.realpathSync.native;

export class NewFiles {
  isAllowed = false;
  /** Some were made since they were last cleared. */
  areMade = false;
  readonly #folder: string;
  #lastUse: string | undefined;

  /** `folder` need not exist yet. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  holds(path: string): boolean {
    return this.isAllowed && (path === this.#folder || path.startsWith(this.#folder + sep));
  }

  /** Where to read a path that is absent from the disk, if it was made. */
  find(path: string, use: string): string | undefined {
    if (!this.isAllowed || !this.areMade || !existsSync(this.#placeOf(path))) return undefined;
    this.#lastUse ??= use;
    return this.#placeOf(path);
  }

  /** Where to write `path`. `parent` is a folder that must seem to exist. Gives nothing if a copied link leads outside. */
  place(path: string, use: string, parent: string | undefined): string | undefined {
    if (!this.areMade) mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.areMade = true;
    this.#lastUse ??= use;
    if (parent !== undefined && !this.holds(path) && this.#staysInside(this.#placeOf(parent)))
      mkdirSync(this.#placeOf(parent), { recursive: true });
    const place = this.#placeOf(path);
    // Removing a link does not follow it.
    const followed = /unlink|rename/.test(use) ? dirname(place) : place;
    return this.#staysInside(followed) ? place : undefined;
  }

  /** The first use since the last call. */
  takeUse(): string | undefined {
    const use = this.#lastUse;
    this.#lastUse = undefined;
    return use;
  }

  clear(): void {
    if (this.areMade) rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
    this.areMade = false;
    this.#lastUse = undefined;
  }

  #placeOf(path: string): string {
    return this.holds(path) ? path : join(this.#folder, path.replace(/^(\w):/, '$1'));
  }

  #staysInside(path: string): boolean {
    if (existsSync(path)) return this.holds(realpathSync(path));
    const isDanglingLink = existsSync(dirname(path)) && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    return !isDanglingLink && this.#staysInside(dirname(path));
  }
}
