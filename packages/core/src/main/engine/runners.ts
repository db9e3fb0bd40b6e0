import type { TestRunner } from '../../engine/seams/test-runner.ts';

export const RUNNERS: TestRunner[] = [];
