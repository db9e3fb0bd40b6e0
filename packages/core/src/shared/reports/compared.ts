import type { ChangedFile } from './catch.ts';

/** Whether compared calls reached all that changed in a file. Data and deleted code show only through their users. */
export function isWhollyCompared({ status, statements, callers, callsCompared, problem }: ChangedFile): boolean {
  if (problem) return false;
  if (status === 'other' || status === 'deleted') return callers.length === 0 || callsCompared > 0;
  return statements.every(({ isCompared }) => isCompared);
}
