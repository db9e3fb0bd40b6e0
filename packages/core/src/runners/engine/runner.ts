import type { TestProject } from 'vitest/node';

interface RunnerLayout {
  /** Globs that show where tests tend to be. `isTest` has the last word. */
  include: string[];
  isTest(path: string): boolean;
  environment: string;
  setupFiles: string[];
  /** Patterns of import specifiers, each with the paths to try in its place. */
  aliases: [pattern: string, targets: string[]][];
  /** Folders in which bare specifiers are also looked up. */
  modulePaths: string[];
  configFiles: string[];
}

export interface JestRunner extends RunnerLayout {
  name: 'jest';
  program: string;
  /** What selects the project's config on Jest's command line. */
  args: string[];
  hasGlobals: boolean;
  isEsm: boolean;
  /** The options that reset mocks before each test. */
  mockOptions: { clearMocks: boolean; mockReset: boolean; restoreMocks: boolean };
}

export interface NodeRunner extends RunnerLayout {
  name: 'node';
  /** Something such as tsx loads its TypeScript. Node alone needs each import's real extension. */
  hasLoader: boolean;
}

/** A test runner other than Vitest. Its project is worked on through a default Vitest project that stands in for it. */
export type Runner = JestRunner | NodeRunner;

export const RUNNER_TITLES = { jest: 'Jest', node: 'node:test' };

const runners = new WeakMap<TestProject, Runner>();

export function standIn(project: TestProject, runner: Runner): void {
  runners.set(project, runner);
}

export function runnerOf(project: TestProject): Runner | undefined {
  return runners.get(project);
}
