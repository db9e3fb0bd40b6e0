import type { TestProject } from 'vitest/node';
import type { ProjectRunner } from '../../engine/seams/test-runner.ts';

export type Runner = NonNullable<ProjectRunner['pipeline']> & { name?: string; environment?: string };

const runners = new WeakMap<TestProject, Runner>();

export function standIn(project: TestProject, runner: Runner): void {
  runners.set(project, runner);
}

export function runnerOf(project: TestProject): Runner | undefined {
  return runners.get(project);
}
