import type { FileFacts, Subject } from '../../../shared/facts.ts';
import type { Draft } from '../../../shared/jobs/search.ts';
import type { TestBody } from './render/test-body.ts';
import type { Wording as StepsWording } from './render/wording.ts';

/** What a draft says as a test. */
export interface Wording {
  paragraphs: string[][];
  /** Best first. */
  names: string[];
  isAsync: boolean;
}

/** How one family of subjects is run and worded. */
export interface Manner {
  takes(subject: Subject): boolean;
  jobs: { explore: 'explore' | 'exploreScenarios'; refine: 'refine' | 'refineScenarios' };
  word(draft: Draft, facts: FileFacts, body: TestBody): Wording | StepsWording;
}
