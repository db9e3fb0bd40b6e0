import type { ts } from 'ts-morph';
import type { Files } from '../../../shared/files.ts';
import { isTooDeep, parseShallow } from '../../../shared/syntax/depth.ts';
import { parse } from '../../../shared/syntax/nodes.ts';
import type { View } from '../../../shared/views.ts';
import type { MaskedFiles } from '../../project/masked-files.ts';
import { instrument, type Instrumented, type TracedNodes } from './instrument.ts';

interface SourceEntry {
  text: string;
  file: ts.SourceFile;
  instrumented?: Instrumented;
}

/** The project's source files, each parsed and instrumented once per version of its text. */
export class Sources {
  /** Absent where sources are only analysed. */
  readonly masked: MaskedFiles | undefined;
  readonly #files: Pick<Files, 'read'>;
  readonly #entries = new Map<string, SourceEntry>();
  #paths = new Set<string>();
  #traced: ReadonlyMap<string, TracedNodes> = new Map();

  constructor(files: Files, masked?: MaskedFiles) {
    this.masked = masked;
    this.#files = masked ?? files;
  }

  set paths(paths: string[]) {
    this.#paths = new Set(paths);
  }

  get paths(): string[] {
    return [...this.#paths];
  }

  /** From now on, these nodes report when they run. A path may be that of a former version. */
  trace(traced: ReadonlyMap<string, TracedNodes>): void {
    for (const entry of this.#entries.values())
      if (traced.has(entry.file.fileName) || this.#traced.has(entry.file.fileName)) entry.instrumented = undefined;
    this.#traced = traced;
  }

  tracedIn(path: string): TracedNodes | undefined {
    return this.#traced.get(path);
  }

  has(path: string): boolean {
    return this.#paths.has(path);
  }

  textOf(path: string): string {
    return this.#entry(path).text;
  }

  parsed(path: string): ts.SourceFile {
    return this.#entry(path).file;
  }

  /** Mutants and their offsets are the same in every view. */
  instrumented(path: string, view?: View): Instrumented {
    const entry = this.#entry(path, view);
    return (entry.instrumented ??= {
      ...instrument(entry.file, this.tracedIn(path)),
      ...(isTooDeep(entry.file) && { code: entry.text }),
    });
  }

  #entry(path: string, view?: View): SourceEntry {
    const usual = this.#files.read(path) ?? '';
    const text = this.masked?.read(path, view) ?? usual;
    const key = text === usual ? path : `${view} ${path}`;
    if (this.#entries.get(key)?.text !== text)
      this.#entries.set(key, { text, file: parseShallow(text, (each) => parse(path, each)) });
    return this.#entries.get(key)!;
  }
}
