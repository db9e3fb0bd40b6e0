import type { Project } from '../../engine/project/project.ts';
import type { FileReport } from '../../shared/reports/generate.ts';
import { blankFileReport } from '../../shared/reports/totals.ts';

export function blankReport(project: Project, source: string, status: FileReport['status']): FileReport {
  const test = project.testPaths.of(source);
  return { ...blankFileReport(project.nameOf(source), status), testFile: test && project.nameOf(test.path) };
}
