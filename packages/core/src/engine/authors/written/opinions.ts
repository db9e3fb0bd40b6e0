import type { ts } from 'ts-morph';
import { hashOf } from '../../../shared/files.ts';
import type { Mutant } from '../../../shared/mutation-plan.ts';
import type { Opinion } from '../../../shared/reports/model.ts';
import type { Store } from '../../../shared/store.ts';
import { lineOf } from '../../../shared/syntax/nodes.ts';
import { judgementsOf, saveJudgements, type Judgement } from '../../model/judgements.ts';
import type { FileJob } from '../author.ts';
import { holderAt } from '../brief/holders.ts';

const VERDICT =
  /^[\s/*#>-]*(EQUIVALENT|UNREACHABLE)\b[\s*]*((?:#?\d+(?:\s*[-–]\s*#?\d+)?[\s,]*(?:and\s+)?)+)\**:?[ \t]*(.*)$/gm;
const LONGEST_TEXT = 200;
const LONGEST_RANGE = 200;

export type Verdict = Pick<Opinion, 'verdict' | 'reason'>;

/** Reads lines such as `EQUIVALENT 3, 7: both give 0`, by the mutants' numbers. */
export function verdictsIn(text: string): Map<number, Verdict> {
  const verdicts = new Map<number, Verdict>();
  for (const [, word, numbers, reason] of text.matchAll(VERDICT))
    for (const [, first, last = first] of numbers!.matchAll(/(\d+)(?:\s*[-–]\s*#?(\d+))?/g))
      for (let number = Number(first); number <= Math.min(Number(last), Number(first) + LONGEST_RANGE); number++)
        verdicts.set(number, {
          verdict: word === 'EQUIVALENT' ? 'equivalent' : 'unreachable',
          reason: reason!.trim().slice(0, LONGEST_TEXT),
        });
  return verdicts;
}

/** What authors have made of one file's mutants, in this run and in earlier ones. */
export class Judgements {
  readonly #job: Pick<FileJob, 'name' | 'plan'>;
  readonly #file: ts.SourceFile;
  readonly #store: Store;
  readonly #known = new Map<number, Judgement>();
  readonly #hashes = new Map<ts.Node, string>();

  constructor(job: Pick<FileJob, 'name' | 'plan'>, file: ts.SourceFile, store: Store) {
    this.#job = job;
    this.#file = file;
    this.#store = store;
    const saved = new Map(judgementsOf(job.name, store).map((each) => [each.key, each]));
    for (const mutant of saved.size > 0 ? job.plan.mutants : []) {
      const judgement = saved.get(this.#keyOf(mutant));
      if (judgement) this.note(mutant.id, judgement.by, judgement.opinion);
    }
  }

  get all(): Judgement[] {
    return [...this.#known].sort(([a], [b]) => a - b).map(([, judgement]) => judgement);
  }

  of(mutant: number): Judgement | undefined {
    return this.#known.get(mutant);
  }

  /** With no `verdict`, the author tried to kill it and failed. */
  note(id: number, by: string, verdict?: Verdict): void {
    const mutant = this.#job.plan.mutants[id]!;
    const { start, end, replacement } = mutant;
    const opinion = verdict && {
      source: this.#job.name,
      line: lineOf(this.#file, start),
      original: this.#file.text.slice(start, end).slice(0, LONGEST_TEXT),
      replacement: replacement.slice(0, LONGEST_TEXT),
      verdict: verdict.verdict,
      reason: verdict.reason,
      by,
    };
    this.#known.set(id, { key: this.#keyOf(mutant), mutant: { start, end, replacement }, by, opinion });
  }

  save(): void {
    saveJudgements(this.#job.name, this.#store, this.all);
  }

  #keyOf({ start, end, replacement }: Mutant): string {
    const holder = holderAt(this.#file, { start, end });
    if (!this.#hashes.has(holder)) this.#hashes.set(holder, hashOf(holder.getText()));
    return hashOf(`${this.#hashes.get(holder)} ${start - holder.getStart()} ${end - start} ${replacement}`);
  }
}
