import { hashOf } from '../../../shared/files.ts';
import type { Store } from '../../../shared/store.ts';
import type { FileJob } from '../author.ts';
import type { ModelTarget } from '../brief/targets.ts';

const ASKED = 'asked';
/** Mutants that a test detects whenever it runs their code. One that no test covers is a sign of new code. */
const PLAIN_OPERATORS = new Set(['body', 'boolean', 'string', 'array', 'object']);

/**
 * Tells from the tests generated earlier whether the model was already asked about a function with surviving mutants.
 * A fresh clone has no cached replies, and a second answer could differ from the first, so it must not ask again.
 */
export class History {
  readonly #job: FileJob;
  readonly #store: Store;
  readonly #missing: Set<number>;

  constructor(job: FileJob, store: Store) {
    this.#job = job;
    this.#store = store;
    this.#missing = new Set(job.assessment.missing);
  }

  /** `killedBySearch` are the function's mutants that search's tests kill in this run. */
  wasAskedBefore(target: ModelTarget, killedBySearch: number[]): boolean {
    const { covered } = this.#job.assessment.byGenerated;
    const survivors = target.aims.filter(({ id }) => this.#missing.has(id));
    const goesBeyondSearch = survivors.length < target.aims.length;
    const hasNewCode =
      killedBySearch.some((id) => this.#missing.has(id)) ||
      survivors.some(({ id, operator }) => PLAIN_OPERATORS.has(operator) && !covered.has(id));
    if (!goesBeyondSearch || hasNewCode) return false;
    // The hash is stored so that a later edit to the function makes it worth asking again.
    const text = hashOf(target.holder.getText());
    const seen = this.#store.read<string>(this.#keyOf(target));
    if (seen === undefined) this.#store.write(this.#keyOf(target), text);
    return (seen ?? text) === text;
  }

  noteAsked(target: ModelTarget): void {
    this.#store.write(this.#keyOf(target), ASKED);
  }

  #keyOf({ name }: ModelTarget): string {
    return `model ${this.#job.name} ${name}`;
  }
}
