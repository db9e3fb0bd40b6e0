// The files in release-0.1.0/ are a project as that release left it. Users have such files, so never record them anew.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';

const SOURCES = ['src/notes.ts', 'src/postage.ts', 'src/prices.ts'];
/** A mocked module; plain tests and a table; a generated block in a hand-written file. */
const TEST_FILES = ['src/notes.test.ts', 'src/postage.test.ts', 'src/prices.test.ts'];
const FROZEN_TESTS = 12;

const frozen = (name: string) => readFileSync(join(import.meta.dirname, 'release-0.1.0', `${name}.frozen`), 'utf8');

/** The top-level statements of a test file, apart from its imports, which gain names along with new tests. */
const statementsOf = (text: string) =>
  text
    .replace(/^import .*\n/gm, '\n')
    .split(/\n\n(?=\S)/)
    .map((statement) => statement.trim());

test('tests written by 0.1.0 pass, survive generate, and follow an intended change', async () => {
  const project = inlineProject(
    Object.fromEntries(['testwright.config.ts', ...SOURCES, ...TEST_FILES].map((name) => [name, frozen(name)])),
  );
  expect(await project.vitest()).toMatchObject({ code: 0, passed: FROZEN_TESTS });
  await project.commit();

  // New code makes `generate` rewrite each test file.
  for (const name of SOURCES) project.edit(name, (text) => `${text}\nexport const twice = (n: number) => n * 2;\n`);
  const { code, testsWritten } = await project.generate();
  expect(code).toBe(0);
  for (const name of TEST_FILES) {
    expect(project.read(name)).toContain('twice(');
    for (const statement of statementsOf(frozen(name))) expect(project.read(name)).toContain(statement);
  }
  await project.commit();

  project.edit('src/notes.ts', (text) => text.replace("'missing'", "'no note'"));
  project.edit('src/postage.ts', (text) => text.replace('? 15', '? 18').replace('() => 21', '() => 28'));
  project.edit('src/prices.ts', (text) => text.replace('? 10', '? 12'));
  expect(await project.report(['update'])).toMatchObject({ code: 0, testsUpdated: 4, testsLeftFailing: 0 });
  expect(project.read('src/notes.test.ts')).toContain("expect(readNote('docs')).toBe('no note');");
  expect(project.read('src/postage.test.ts')).toContain('expect(postage(21)).toBe(18);');
  expect(project.read('src/postage.test.ts')).toContain("{ zone: 'world', expected: 28 },");
  expect(project.read('src/prices.test.ts')).toContain('expect(discount(100)).toBe(12);');
  expect(project.read('src/prices.test.ts')).toContain(
    "// The till prints this as it is.\nit('labels a price in cents'",
  );
  expect(await project.vitest()).toMatchObject({ code: 0, passed: FROZEN_TESTS + testsWritten });
});
