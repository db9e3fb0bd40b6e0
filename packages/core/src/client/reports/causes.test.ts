import { expect, test } from 'vitest';
import { importFailure } from '../../shared/import-failure.ts';
import type { FileReport } from '../../shared/reports/generate.ts';
import { blankFileReport, totalOf } from '../../shared/reports/totals.ts';
import { groupIgnoredTests } from './causes.ts';
import { summaryOf } from './generate-wording.ts';
import { problemSection } from './sections.ts';

function failed(source: string, name = 'zod'): FileReport {
  return {
    ...blankFileReport(source, 'failed'),
    problem: importFailure(`Cannot find package '${name}' imported from '/my app/${source}'`).problem,
    mutants: { total: 10, caughtBefore: 0, caughtAfter: 0 },
  };
}

test('one cause is one message with a count, and another cause is another', () => {
  const files = [...Array.from({ length: 204 }, (_, index) => failed(`src/${index}.ts`)), failed('src/db.ts', 'pg')];
  expect(problemSection(files).findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/'zod'.* 203 other files \(src\/1.ts, src\/2.ts, src\/3.ts and 200 more\)\.$/),
    expect.stringMatching(/'pg'.*\[IMPORT_FAILED\]$/),
  ]);
});

test('a test that many sources report counts once', () => {
  const [a, b] = ['a', 'b'].map((name) => ({ file: 'x.test.ts', name, reason: 'fails: no database' }));
  expect(groupIgnoredTests([a!, b!, { ...a! }])).toEqual([[a, b]]);
});

test('a run in which every file failed says so', () => {
  expect(summaryOf(totalOf('/app', [failed('a.ts'), failed('b.ts')]))[0]).toBe('Wrote no tests; 2 of 2 files failed.');
});

test('the totals hold the files that failed, and name what they lack', () => {
  const written: FileReport = {
    ...blankFileReport('a.ts', 'written'),
    tests: [{ subject: 'add', name: 'adds', author: 'search' }],
    mutants: { total: 10, caughtBefore: 0, caughtAfter: 10 },
  };
  const late: FileReport = { ...blankFileReport('c.ts', 'deferred'), isUncounted: true };
  const unsupported = ['A.vue', 'B.vue', 'C.svelte'];
  expect(summaryOf({ ...totalOf('/app', [written, failed('b.ts'), late]), unsupported })).toEqual([
    'Wrote 1 test in 1 file; 1 of 3 files failed.',
    'Mutants caught, of 20: 0 (0%) before, 10 (50%) after.',
    'That counts as not caught the 10 mutants of 1 unfinished file.',
    'It lacks 1 file whose mutants could not be counted.',
    'Not supported yet, and in no total: 2 .vue files, 1 .svelte file.',
    'The time ran out with 1 file to go. Run again to carry on.',
  ]);
});
