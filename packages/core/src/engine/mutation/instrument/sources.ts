import type { ts } from 'ts-morph';
import type { Files } from '../../../shared/files.ts';
import { isTooDeep, parseShallow } from '../../../shared/syntax/depth.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import { instrument, type Instrumented } from './instrument.ts';

interface SourceEntry {
  text: string;
  file: ts.SourceFile;
  instrumented?: Instrumented;
}

/** The project's source files, each parsed and instrumented once per version of its text. */
export class Sources {
  readonly #files: Files;
  readonly #entries = new Map<string, SourceEntry>();
  #paths = new Set<string>();

  constructor(files: Files) {
    this.#files = files;
  }

  set paths(paths: string[]) {
    this.#paths = new Set(paths);
  }

  get paths(): string[] {
    return [...this.#paths];
  }

  has(path: string): boolean {
    return this.#paths.has(path);
  }

  parsed(path: string): ts.SourceFile {
    return this.#entry(path).file;
  }

  instrumented(path: string): Instrumented {
    const entry = this.#entry(path);
    return (entry.instrumented ??= { ...instrument(entry.file), ...(isTooDeep(entry.file) && { code: entry.text }) });
  }

  #entry(path: string): SourceEntry {
    const text = this.#files.read(path) ?? '';
    if (this.#entries.get(path)?.text !== text)
      this.#entries.set(path, { text, file: parseShallow(text, (each) => parse(path, each)) });
    return this.#entries.get(path)!;
  }
}
