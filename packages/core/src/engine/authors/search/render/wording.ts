import type { FileFacts } from '../../../../shared/facts.ts';
import type { Draft } from '../../../../shared/jobs/search.ts';
import type { TestSteps } from '../../../../shared/test-case.ts';
import { namesFor, qualified } from './names.ts';
import type { TestBody } from './test-body.ts';

/** What a draft says as a test. */
export interface Wording {
  steps: TestSteps;
  /** Best first. */
  names: string[];
  qualifiedName?: string;
}

/** Words a draft as the plain calls that it is made of. */
export function wordCalls(draft: Draft, facts: FileFacts, body: TestBody, doc?: string): Wording {
  const steps = body.calls();
  const names = namesFor(draft, facts, body.scope, doc);
  return { steps, names, qualifiedName: qualified(names[0]!, draft, facts) };
}
