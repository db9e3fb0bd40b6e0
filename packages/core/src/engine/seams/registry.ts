import type { Framework } from './framework.ts';
import type { TestRunner } from './test-runner.ts';

/** What the engine can drive and write for. Its entry point supplies these, since their code lies in higher layers. */
export interface Registry {
  frameworks: Framework[];
  runners: TestRunner[];
}
