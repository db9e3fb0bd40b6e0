import type { FileReport, GenerateReport, MutantCounts } from './generate.ts';

export function blankFileReport(source: string, status: FileReport['status']): FileReport {
  return {
    source,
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

export function totalOf(root: string, files: FileReport[]): GenerateReport {
  const sum = (key: keyof MutantCounts): number => files.reduce((total, { mutants }) => total + (mutants[key] ?? 0), 0);
  return {
    root,
    files: files.toSorted((a, b) => (a.source < b.source ? -1 : 1)),
    testsWritten: files.reduce((total, { tests }) => total + tests.length, 0),
    mutants: {
      total: sum('total'),
      caughtBefore: sum('caughtBefore'),
      caughtAfter: sum('caughtAfter'),
      ...(sum('setAside') > 0 && { setAside: sum('setAside') }),
      ...(sum('untried') > 0 && { untried: sum('untried') }),
    },
    seconds: 0,
  };
}
