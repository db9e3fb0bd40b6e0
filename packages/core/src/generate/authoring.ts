import type { Context } from '../engine/session.ts';
import type { Author } from '../gate/author.ts';
import type { ModelReport } from '../model/report.ts';
import type { FileReport } from '../report.ts';

export interface AuthoringRequest {
  /** Use the embedded search alone, even if a model is configured. */
  noModel?: boolean;
  /** Report the prompts, and neither call the model nor write. */
  promptOnly?: boolean;
  /** Behaviours that must each get a test of their own. */
  scenarios?: string[];
}

/** Who writes the tests in one run. */
export interface Authoring {
  /** Part of each file's cache key. With none, the cache is neither read nor written. */
  fingerprint: string | undefined;
  /** Run the authors even on a file whose mutants are all caught. */
  isInsistent: boolean;
  /** In the order in which they write. Loading them loads the compiler. */
  authors(): Promise<Author[]>;
  /** False if an author was cut short on this file, so that the next run must try it again. */
  isFinished(source: string): boolean;
  report(files?: FileReport[]): ModelReport | undefined;
}

// PLACEHOLDER for the model
export function authoringFor(_context: Context, _request: AuthoringRequest): Authoring {
  return {
    fingerprint: '',
    isInsistent: false,
    authors: async () => [
      (await import('../search/author.ts')).searchAuthor,
      (await import('../app/author.ts')).appAuthor,
    ],
    isFinished: () => true,
    report: () => undefined,
  };
}
