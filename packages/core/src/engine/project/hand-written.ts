import type { Files } from '../../shared/files.ts';
import { isGeneratedFile } from '../../shared/marks.ts';
import type { Store } from '../../shared/store.ts';

interface Answer {
  hash: string;
  isHandWritten: boolean;
}

/** Which test files hold a test that a person wrote, as a generated file may. */
export class HandWrittenFiles {
  readonly #files: Files;
  readonly #store: Store;
  readonly #answers = new Map<string, Answer | undefined>();

  constructor(files: Files, store: Store) {
    this.#files = files;
    this.#store = store;
  }

  async has(path: string): Promise<boolean> {
    const [text, hash] = [this.#files.read(path) ?? '', this.#files.hash(path)];
    if (!isGeneratedFile(text)) return true;
    // Kept on disk, so that a run with nothing to do never loads the compiler.
    let answer = this.#answers.get(path) ?? this.#store.read<Answer>(`hand-written ${path}`);
    if (answer?.hash !== hash) {
      const { hasHandWrittenTests } = await import('../emit/ownership.ts');
      answer = { hash, isHandWritten: hasHandWrittenTests(path, text) };
      this.#store.write(`hand-written ${path}`, answer);
    }
    this.#answers.set(path, answer);
    return answer.isHandWritten;
  }
}
