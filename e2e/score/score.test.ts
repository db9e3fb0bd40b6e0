import { beforeAll, describe, expect, test } from 'vitest';
import type { ScoreReport } from '@testwright/core';
import { inlineProject } from '../support/project.ts';
import { HAND_WRITTEN } from './hand-written.ts';

let project: ReturnType<typeof inlineProject>;
let report: ScoreReport & { code: number };

/** The mutants of a file that have one of `statuses`, each as `before -> after`. */
function mutants(source: string, statuses: string[], from: ScoreReport = report): string[] {
  const text = project.read(source);
  return from.files
    .find((file) => file.source === source)!
    .mutantResults.filter(({ status }) => statuses.includes(status))
    .map(({ start, end, replacement }) => `${text.slice(start, end)} -> ${replacement}`.replace(/\s+/g, ' '));
}
const alive = (source: string, from?: ScoreReport) => mutants(source, ['survived', 'not covered', 'not judged'], from);

beforeAll(async () => {
  project = inlineProject(HAND_WRITTEN);
  await project.commit();
  report = await project.report(['score', '--min', '95']);
});

describe('a hand-written suite', () => {
  test('with each, behind a barrel: code that ran is told from code that did not', () => {
    expect(mutants('src/price.ts', ['survived'])).toEqual(['total >= 50 -> total > 50']);
    expect(mutants('src/price.ts', ['not covered'])).toEqual(['{ return n * 2; } -> {}', 'n * 2 -> n / 2']);
  });

  test('with fixtures and both kinds of snapshot', () => {
    expect(alive('src/label.ts')).toEqual([]);
  });

  test('with a constant that is read at import', () => {
    expect(alive('src/limits.ts')).toEqual([`'unread' -> ""`]);
  });

  test('with fake timers and a partial mock that is never cleared', () => {
    expect(alive('src/remind.ts')).toEqual(['minutes * 60_000 -> minutes / 60_000']);
    expect(alive('src/mail.ts')).toEqual([`{ return 'sent'; } -> {}`, `'sent' -> ""`]);
  });

  test('with a test that checks what an earlier one did', () => {
    expect(alive('src/cart.ts')).toEqual([`'cart' -> ""`]);
  });

  test('with a late import, an endless loop and a promise that never settles', () => {
    expect(alive('src/lazy.ts')).toEqual([]);
    expect(mutants('src/lazy.ts', ['timeout'])).toEqual(['n-- -> n++', '{ resolve(steps); } -> {}']);
  });

  test('with temporary files, none of which is left for the next run or in the project', () => {
    expect(alive('src/save.ts')).toEqual([]);
    expect(project.exists('saved')).toBe(false);
  });

  test('with a package that stays broken after one mutant', () => {
    expect(mutants('src/door.js', ['killed'])).toContain(`'open' -> ""`);
    expect(alive('src/door.js')).toEqual([`'red' -> ""`]);
  });

  test('with tests inside the source', () => {
    expect(mutants('src/inline.ts', ['killed'])).toHaveLength(2);
  });

  test('with a source loaded by require()', () => {
    expect(mutants('src/legacy.cjs', ['killed'])).toContain(`'px' -> ""`);
    expect(mutants('src/legacy.cjs', ['not covered'])).toEqual(['0 -> 1']);
    expect(mutants('src/legacy.cjs', ['not judged'])).toEqual([]);
  });
});

test('tests that fail or cannot run confined are listed, and kill nothing', () => {
  expect(report.ignoredTests).toEqual([
    { file: 'src/orphan.test.ts', reason: 'fails: no database' },
    { file: 'src/parse.test.ts', name: 'is red', reason: expect.stringContaining('fails: expected 2 to be 7') },
    { file: 'src/parse.test.ts', name: 'writes', reason: 'cannot run confined: it attempted fs.writeFileSync' },
  ]);
  expect(project.read('package.json')).not.toBe('x');
});

test('a mutant that no test could load gets no verdict', () => {
  const unjudged = report.files.filter((file) => file.mutants.notJudged > 0);
  expect(unjudged.map(({ source, score, mutantResults }) => [source, score, mutantResults[0]!.reason])).toEqual([
    ['src/native.mjs', null, expect.stringContaining('src/native.test.ts loads it around Vite')],
    ['src/orphan.ts', null, expect.stringContaining('every test that loads it was left out')],
  ]);
});

test('names the tests that check little, and no others', () => {
  expect(report.weakTests.map(({ file, line, name, faults }) => [`${file}:${line}`, name, ...faults])).toEqual([
    ['src/mocked.test.ts:5', 'checks the mock', 'mocks its subject', 'kills nothing'],
    ['src/parse.test.ts:6', 'only calls', 'no assertion', 'kills nothing'],
    ['src/parse.test.ts:9', 'is defined', 'weak'],
    ['src/parse.test.ts:12', 'equals itself', 'tautological', 'kills nothing'],
  ]);
});

test('a score below --min exits with 1', () => {
  expect(report).toMatchObject({ code: 1, minimum: { percent: 95, isMet: false } });
});

test('a second run repeats only the test files whose inputs changed', async () => {
  project.write('src/size.txt', '0');
  const again = await project.report(['score', 'src/legacy.cjs', 'src/cart.ts', 'src/remind.ts', '--min', '50']);
  expect(again).toMatchObject({ code: 0, reusedTestFiles: 2 });
  expect(alive('src/cart.ts', again)).toEqual(alive('src/cart.ts'));
});

test('--changed scores the sources that a changed test loads', async () => {
  project.edit('src/cart.test.ts', (text) =>
    text.replace(`typeof cart.describe()).toBe('string')`, `cart.describe()).toBe('cart')`),
  );
  const changed = await project.report(['score', '--changed', '--min', '100']);
  expect(changed).toMatchObject({ code: 0, score: 100, files: [{ source: 'src/cart.ts' }] });
});
