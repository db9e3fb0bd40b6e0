import type { TestRunner } from '../../engine/seams/test-runner.ts';
import { jest } from '../../runners/jest/engine/runner.ts';
import { nodeTest } from '../../runners/node/engine/runner.ts';
import { vitest } from '../../runners/vitest/engine/runner.ts';

/** Of two runners with equal evidence, a project gets the earlier. */
export const RUNNERS: TestRunner[] = [vitest, jest, nodeTest];
