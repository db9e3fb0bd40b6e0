import type { Project } from '../../engine/project/project.ts';
import type { FileReport } from '../../shared/reports/generate.ts';

export function blankReport(project: Project, source: string, status: FileReport['status']): FileReport {
  const test = project.testPaths.of(source);
  return {
    source: project.nameOf(source),
    testFile: test && project.nameOf(test.path),
    status,
    tests: [],
    mutants: { total: 0, caughtBefore: 0, caughtAfter: 0 },
    mutantResults: [],
    functions: [],
    rejected: [],
    suspectedBugs: [],
    ignoredTests: [],
  };
}
