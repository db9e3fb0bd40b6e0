import { statSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import type { GenerateReport } from '@testwright/core';
import { inlineProject } from '../support/project.ts';
import { fileOf, outcomesOf, subjectsOf } from './reports.ts';

const SHIPPING = `export const shipping = (total: number) => (total >= 50 ? 0 : 5);
export function tax(net: number): number {
  if (net < 0) throw new RangeError('net must not be negative');
  return Math.round(net * 19) / 100;
}
`;
const SOURCES = {
  'src/shipping.ts': SHIPPING,
  'src/kinds.ts': `
    export default function initial(name: string): string { return name.trim().charAt(0); }
    export class Tally {
      private secretSteps = 0;
      #total = 0;
      static of(start: number): Tally { const tally = new Tally(); tally.add(start); return tally; }
      add(amount: number): void { this.secretSteps++; this.#total += amount; }
      get total(): number { return this.#total; }
    }
    export const units = { toCents(euros: number): number { return euros * 100; } };
    export function pad(value: number): number;
    export function pad(value: string): string;
    export function pad(value: number | string): number | string { return typeof value === 'number' ? value + 1 : value + '!'; }
    export const last = <T>(items: T[]): T | undefined => items[items.length - 1];
    export async function half(amount: number): Promise<number> { return halve(amount); }
    export function* countdown(from: number) { for (let left = Math.min(from, 3); left > 0; left--) yield left; }
    function halve(amount: number): number { return amount / 2; }
    function unused(amount: number): number { return amount * 3; }
    export const alreadyWrong: string = 1;`,
  'src/ambient.ts': `
    let issued = 0;
    export const nextId = (): number => ++issued;
    export const hourOf = (time: number): number => new Date(time).getHours() + 1;
    export const ageIn = (born: number): number => new Date().getUTCFullYear() - born;
    export const roll = (sides: number): number => Math.floor(Math.random() * sides) + 1;
    export const money = (amount: number): string => (amount * 1000).toLocaleString();`,
  'src/suspect.ts': `
    /**
     * @example
     * double(4); // => 8
     */
    export function double(amount: number): number { return amount * 3; }
    export function firstWord(words: string[]): string { return words[0].toUpperCase(); }`,
};
const TEST_FILES = Object.keys(SOURCES).map((source) => source.replace('.ts', '.gen.test.ts'));

const project = inlineProject({ ...SOURCES, '.prettierrc': '{ "semi": false, "useTabs": true }' });
const stampsOfSources = () => Object.keys(SOURCES).map((name) => statSync(project.path(name)).ctimeMs);
const written = () => TEST_FILES.map(project.read).join('\n');
let report: GenerateReport;
let stamps: number[];

beforeAll(async () => {
  stamps = stampsOfSources();
  report = await project.generate();
  await project.commit();
});

test('every kind of function gets tests, and private code gets them through its callers', () => {
  expect(Object.values(outcomesOf(report))).toEqual(['written', 'written', 'written', 'written']);
  const statuses = Object.fromEntries(fileOf(report, 'src/kinds.ts').functions.map((each) => [each.name, each.status]));
  for (const name of [
    'initial',
    'Tally.of',
    'Tally.add',
    'Tally.total',
    'units.toCents',
    'pad',
    'last',
    'half',
    'countdown',
    'halve',
  ])
    expect(statuses[name], name).toMatch(/tested|protected/);
  expect(written()).not.toMatch(/secretSteps|halve/);
});

test('written tests pass shuffled, in another zone, locale and year', async () => {
  project.write('elsewhere.setup.js', 'const { now } = Date;\nDate.now = () => now() + 1e11;');
  project.write(
    'elsewhere.config.js',
    "export default { test: { setupFiles: 'elsewhere.setup.js', sequence: { shuffle: true, seed: 7 }, expect: { requireAssertions: true } } };",
  );
  const env = { TZ: 'Asia/Kathmandu', LC_ALL: 'de_DE.UTF-8' };
  const run = await project.vitest(['--config', 'elsewhere.config.js'], { env });
  expect(run).toMatchObject({ code: 0, passed: report.testsWritten, failed: 0 });
});

test('written tests add no type error, are formatted, and need nothing from Testwright', async () => {
  const [types, format] = await Promise.all([
    project.run('tsc', []),
    project.run('prettier', ['--check', ...TEST_FILES]),
  ]);
  expect(types.stdout.match(/^\S+(?=\(\d+,\d+\): error)/gm)).toEqual(['src/kinds.ts']);
  expect(format.code).toBe(0);
  expect(new Set(written().match(/(?<=from ")[^.][^"]*/g))).toEqual(new Set(['vitest']));
  expect(written()).not.toMatch(/toBeDefined|toBeTruthy|Snapshot|\.(skip|only|todo|fails)\b|vi\.mock\(/);
});

test('sources are never written, and the header says what the tests are', () => {
  expect(stampsOfSources()).toEqual(stamps);
  expect(project.read('src/shipping.gen.test.ts')).toContain('pin what the code does today');
});

test('behaviour that looks wrong is reported and not pinned', () => {
  const suspect = fileOf(report, 'src/suspect.ts');
  expect(suspect.suspectedBugs).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ subject: 'double', kind: 'contradicts docs', expected: '8', actual: '12' }),
      expect.objectContaining({ subject: 'firstWord', kind: 'crash', input: 'firstWord([])' }),
    ]),
  );
  expect(subjectsOf(suspect)).toEqual(['firstWord']);
  expect(project.read('src/suspect.gen.test.ts')).not.toContain('toThrow');
});

test('each function without a test has a reason and a next step', () => {
  const skipped = report.files.flatMap(({ functions }) => functions).filter(({ status }) => status === 'skipped');
  expect(skipped.map(({ name }) => name)).toEqual(expect.arrayContaining(['unused', 'double']));
  for (const { reason, next } of skipped)
    expect([reason, next]).toEqual([expect.stringMatching(/\w/), expect.stringMatching(/\w/)]);
});

test('a rerun in a fresh clone, with no cache, changes nothing', async () => {
  const clone = inlineProject({ 'package.json': null, 'tsconfig.json': null, '.gitignore': null });
  await clone.run('git', ['clone', '-q', project.root, '.']);

  const { stdout } = await clone.testwright(['generate']);

  expect(stdout).toContain('No tests to write for 4 files');
  expect(stdout).toContain('Suspected bugs');
  expect((await clone.run('git', ['status', '--porcelain'])).stdout).toBe('');
});

test('a main path fails on some mutant, and each further test on one that the others let through', async () => {
  const { mutantResults, tests } = fileOf(report, 'src/shipping.ts');
  // Every mutant becomes a module of its own with a copy of the tests, so that Vitest alone is the judge.
  const copies = mutantResults.flatMap(({ start, end, replacement }, index) => [
    [`src/${index}/shipping.ts`, SHIPPING.slice(0, start) + replacement + SHIPPING.slice(end)],
    [`src/${index}/shipping.test.ts`, project.read('src/shipping.gen.test.ts')],
  ]);
  const { testResults } = await inlineProject(Object.fromEntries(copies)).vitest(['--no-isolate']);

  const killers: string[][] = testResults.map(({ assertionResults }: { assertionResults: Record<string, string>[] }) =>
    assertionResults.filter(({ status }) => status === 'failed').map(({ fullName }) => fullName),
  );
  const soleKillers = killers.filter(({ length }) => length === 1).flat();
  for (const [index, { subject, name }] of tests.entries()) {
    const isMainPath = subject !== tests[index - 1]?.subject;
    expect(isMainPath ? killers.flat() : soleKillers).toContain(`${subject} ${name}`);
  }
  expect(killers.filter(({ length }) => length > 0)).toHaveLength(
    fileOf(report, 'src/shipping.ts').mutants.caughtAfter,
  );
});

test('a regression stays red, and its function gets no new tests while others do', async () => {
  const before = project.read('src/shipping.gen.test.ts');
  project.edit(
    'src/shipping.ts',
    (source) => `${source.replace('>= 50', '> 50')}export const tip = (bill: number) => bill / 10;`,
  );

  const file = fileOf(await project.generate(['src/shipping.ts']), 'src/shipping.ts');

  expect(subjectsOf(file)).toEqual(['tip']);
  expect(file.functions).toContainEqual(
    expect.objectContaining({
      name: 'shipping',
      reason: expect.stringContaining('failing test: src/shipping.gen.test.ts > shipping > '),
    }),
  );
  expect(project.read('src/shipping.gen.test.ts')).toContain(before.slice(before.indexOf('describe(')));
  expect(await project.vitest(['shipping'])).toMatchObject({ code: 1, failed: 1 });
});
