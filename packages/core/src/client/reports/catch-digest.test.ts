import { expect, test } from 'vitest';
import type { CatchReport, ChangedFile } from '../../shared/reports/catch.ts';
import { gapsOf, verdictOf } from './catch-digest.ts';

const FILE: ChangedFile = {
  source: 'src/a.ts',
  status: 'modified',
  functions: [{ name: 'check', line: 1, status: 'changed', wasRun: true }],
  statements: [{ line: 2, text: 'return 1;', function: 'check', isCompared: true }],
  callsCompared: 9,
  callers: [],
};
const reportOf = (...files: ChangedFile[]) => ({ files, catches: [], callsCompared: 9 }) as unknown as CatchReport;

test('a change that was wholly compared has no gap', () => {
  expect(verdictOf(reportOf(FILE))).toBe('No catches in 9 compared calls, which ran every changed statement.');
  expect(gapsOf(reportOf(FILE))).toEqual([]);
});

test.each<[string, Partial<ChangedFile>, string]>([
  ['a statement', { statements: [{ ...FILE.statements[0]!, isCompared: false }] }, 'changed code: return 1;'],
  ['a new file', { status: 'new', statements: [{ line: 1, text: '', isCompared: false }] }, 'It is new'],
  ['data', { status: 'other', statements: [], callers: ['src/b.ts'], callsCompared: 0 }, 'the code that uses it'],
  ['a file that does not load', { problem: { code: 'IMPORT_FAILED', reason: 'No.', next: 'Fix it.' } }, 'No. Fix it.'],
])('%s that no call reached makes the result inconclusive', (_, change, message) => {
  const report = reportOf(FILE, { ...FILE, ...change, source: 'src/other.ts' });
  expect(verdictOf(report)).toMatch(/^Inconclusive: /);
  expect(gapsOf(report)).toMatchObject([{ file: 'src/other.ts', message: expect.stringContaining(message) }]);
});
