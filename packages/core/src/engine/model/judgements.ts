import type { Opinion } from '../../shared/reports/model.ts';
import type { Store } from '../../shared/store.ts';

/** What came of asking about a mutant that is still alive. */
export interface Judgement {
  /** It lasts for as long as the declaration around the mutant keeps its text. */
  key: string;
  /** Where the mutant was when this was last saved. */
  mutant: { start: number; end: number; replacement: string };
  by: string;
  /** Absent if the author tried and failed. */
  opinion?: Opinion;
}

export function judgementsOf(source: string, store: Store): Judgement[] {
  return store.read<Judgement[]>(`judgements ${source}`) ?? [];
}

export function saveJudgements(source: string, store: Store, judgements: Judgement[]): void {
  store.write(`judgements ${source}`, judgements);
}

export function isAbout({ mutant }: Judgement, { start, end, replacement }: Judgement['mutant']): boolean {
  return mutant.start === start && mutant.end === end && mutant.replacement === replacement;
}
