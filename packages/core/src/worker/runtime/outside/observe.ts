import { ALL_VARIABLES, isPrefix, variableInput, variableOf, type InputRead } from '../../../shared/outside-inputs.ts';
import { packageFilesOnStack, projectFilesOnStack, readWith, type Origin } from './reader.ts';
import { isListed, isSet, namesIn, takeWrites } from './variables.ts';

/** Notes the outside inputs that are read without having been set. */
export class ReadLog {
  readonly stop: () => void;
  readonly #testFile: string;
  #reads = new Map<string, boolean>();

  constructor(testFile: string) {
    this.#testFile = testFile;
    this.stop = readWith((input, usual, origin) => {
      const name = variableOf(input);
      if (!this.#reads.get(input) && (name === undefined || !(isSet(name) || isListed(name))))
        this.#note(input, origin());
      return usual;
    });
  }

  /** What was read since the last call. */
  take(): InputRead[] {
    const reads = [...this.#reads].map(([input, isOwn]) => ({ input, isOwn }));
    this.#reads = new Map();
    takeWrites();
    return reads;
  }

  #note(input: string, { by, file }: Origin): void {
    if (by === 'runner' || by === 'loading package') return;
    // A test copies or saves variables in order to change them.
    const isSaving = by === 'project' && file === this.#testFile && input.startsWith(ALL_VARIABLES);
    if (isSaving && input === ALL_VARIABLES) return;
    this.#reads.set(input, by === 'project' && !isSaving);
    if (input !== ALL_VARIABLES) return;
    const callers = projectFilesOnStack().filter((each) => each !== this.#testFile);
    // A package has too many upper-case words to try them all.
    const prefixes = packageFilesOnStack().flatMap(namesIn).filter(isPrefix);
    for (const each of [...callers.flatMap(namesIn), ...prefixes].filter((name) => !isSet(name)))
      if (!this.#reads.has(variableInput(each))) this.#reads.set(variableInput(each), false);
  }
}
