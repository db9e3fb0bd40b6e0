import type { FileReport, GenerateReport } from '@testwright/core';

export function fileOf(report: GenerateReport, source: string): FileReport {
  const file = report.files.find((each) => each.source === source);
  if (!file) throw new Error(`The report has no ${source}, only ${report.files.map((each) => each.source)}.`);
  return file;
}

/** Each source file with its problem's code, or else its status. */
export function outcomesOf(report: GenerateReport): Record<string, string> {
  return Object.fromEntries(report.files.map(({ source, status, problem }) => [source, problem?.code ?? status]));
}

export function subjectsOf({ tests }: FileReport): string[] {
  return [...new Set(tests.map(({ subject }) => subject))].sort();
}
