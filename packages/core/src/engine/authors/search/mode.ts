import type { FileFacts, Subject } from '../../../shared/facts.ts';
import type { Draft } from '../../../shared/jobs/search.ts';
import type { TestBody } from './render/test-body.ts';
import type { Wording } from './render/wording.ts';

/** How the search runs its subjects and words their tests: as plain calls, or as scenarios. */
export interface SearchMode {
  takes(subject: Subject): boolean;
  jobs: { explore: 'explore' | 'exploreScenarios'; refine: 'refine' | 'refineScenarios' };
  /** `doc` is the subject's doc comment. */
  word(draft: Draft, facts: FileFacts, body: TestBody, doc?: string): Wording;
}
