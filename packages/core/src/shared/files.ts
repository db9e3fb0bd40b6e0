import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';

interface FileEntry {
  stamp: string;
  text: string | undefined;
  hash?: string;
}

export function hashOf(text: string): string {
  return hash('sha1', text, 'base64url');
}

/** The project's files as they were when first read, so that one run sees one version of each. */
export class Files {
  readonly #entries = new Map<string, FileEntry>();

  read(path: string): string | undefined {
    return this.#entry(path).text;
  }

  hash(path: string): string {
    const entry = this.#entry(path);
    return (entry.hash ??= entry.text === undefined ? 'absent' : hashOf(entry.text));
  }

  /** Stands `text` in for what is on disk, until the next refresh. */
  pin(path: string, text: string | undefined): void {
    this.#entries.set(path, { stamp: 'pinned', text });
  }

  /** Catches up with the disk, and returns the files whose text changed. */
  refresh(paths: Iterable<string> = this.#entries.keys()): string[] {
    return [...paths].filter((path) => {
      const before = this.#entries.get(path);
      if (before?.stamp === stampOf(path)) return false;
      this.#entries.delete(path);
      return this.read(path) !== before?.text;
    });
  }

  #entry(path: string): FileEntry {
    let entry = this.#entries.get(path);
    if (!entry) {
      const stamp = stampOf(path);
      this.#entries.set(path, (entry = { stamp, text: stamp === '' ? undefined : readFileSync(path, 'utf8') }));
    }
    return entry;
  }
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  return stats?.isFile() ? `${stats.mtimeNs}:${stats.ctimeNs}:${stats.size}` : '';
}
