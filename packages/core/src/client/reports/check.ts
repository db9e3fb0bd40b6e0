import type { FileReport, GenerateReport } from '../../shared/reports/generate.ts';

/** Why a dry run does not show that the tests are complete. Empty when it does. */
export function checkFailuresOf({ files, isUnplanned }: GenerateReport): string[] {
  if (isUnplanned) return ['The time ran out before any file was looked at. Raise the budget.'];
  const listed = (what: string, isAtFault: (file: FileReport) => boolean, next: string): string[] => {
    const sources = files.filter(isAtFault).map(({ source }) => source);
    return sources.length === 0 ? [] : [`${what} ${sources.join(', ')}. ${next}`];
  };
  return [
    ...listed('Tests are missing for', ({ tests }) => tests.length > 0, 'Run `testwright generate` and commit them.'),
    ...listed('The time ran out before', ({ status }) => status === 'deferred', 'Raise the budget, or use shards.'),
    ...listed(
      'No verdict was reached on',
      // A program's entry point starts work when it is imported, and no unit test could be written for it.
      ({ problem }) => problem !== undefined && problem.code !== 'WORK_ON_IMPORT',
      'Fix the cause, or list them under "exclude".',
    ),
  ];
}
