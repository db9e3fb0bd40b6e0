import { ALL_VARIABLES, variableInput, variableOf, type InputRead } from '../../../shared/outside-inputs.ts';
import { readWith, type Origin } from './reader.ts';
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
    // A test copies the variables in order to change some.
    if (input === ALL_VARIABLES && by === 'project' && file === this.#testFile) return;
    this.#reads.set(input, by === 'project');
    if (input !== ALL_VARIABLES) return;
    for (const each of namesIn(file).filter((name) => !isSet(name)))
      if (!this.#reads.has(variableInput(each))) this.#reads.set(variableInput(each), false);
  }
}
