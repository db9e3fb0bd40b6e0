import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { fileOf, outcomesOf, subjectsOf } from './reports.ts';

const TWICE = 'export const twice = (count: number) => count * 2;';

test('a file that cannot be worked on is named, and the others still get their tests', async () => {
  const project = inlineProject({
    'testwright.config.json': '{ "workerMemory": 128, "effort": 0.2 }',
    'src/unparsable.ts': 'export function broken( {',
    'src/throws.ts': `throw new Error('no database');\n${TWICE}`,
    'src/loops.ts': `for (;;);\n${TWICE}`,
    'src/eats.ts': `const all = [];\nfor (;;) all.push(new Array(1e6).fill(0));\n${TWICE}`,
    'src/exits.js': 'process.exit(3);\nexport const twice = (count) => count * 2;',
    'src/huge.ts': `${TWICE}\n// ${'x'.repeat(2_000_000)}`,
    'src/unresolved.ts': `import './nowhere';\n${TWICE}`,
    'src/spoilt.ts': TWICE,
    'src/spoilt.gen.test.ts': 'describe(',
    'src/styled/.prettierrc': '{ "plugins": ["./missing.js"] }',
    'src/styled/twice.ts': TWICE,
    'src/empty.ts': '',
    'src/deep.ts': `export const same = (count: number) => ${'('.repeat(5000)}count${')'.repeat(5000)};`,
    'src/calls.js': `
      export function spin(count) { for (;;) count++; }
      export function hog(count) { const all = []; for (;;) all.push(new Array(1e6).fill(count)); }
      export function quit(code) { process.exit(code + 1); }
      export function never() { return new Promise(() => {}); }
      export const twice = (count) => count * 2;`,
  });

  const report = await project.generate();

  expect(report.code).toBe(0);
  expect(outcomesOf(report)).toEqual({
    'src/calls.js': 'written',
    'src/deep.ts': 'TOO_LARGE',
    'src/eats.ts': 'WORKER_CRASHED',
    'src/empty.ts': 'unchanged',
    'src/exits.js': 'WORK_ON_IMPORT',
    'src/huge.ts': 'TOO_LARGE',
    'src/loops.ts': 'IMPORT_FAILED',
    'src/spoilt.ts': 'TEST_FILE_UNUSABLE',
    'src/styled/twice.ts': 'FORMATTER_FAILED',
    'src/throws.ts': 'IMPORT_FAILED',
    'src/unparsable.ts': 'SYNTAX_ERROR',
    'src/unresolved.ts': 'IMPORT_FAILED',
  });
  expect(fileOf(report, 'src/eats.ts').problem!.reason).toBe('Importing it used too much memory.');
  expect(fileOf(report, 'src/throws.ts').problem!.reason).toContain('no database');
  expect(subjectsOf(fileOf(report, 'src/calls.js'))).toContain('twice');
  expect(project.read('src/spoilt.gen.test.ts')).toBe('describe(');
  expect(await project.vitest(['calls'])).toMatchObject({ code: 0, passed: report.testsWritten });
});

test.each<[string, Record<string, string>, string[], RegExp]>([
  [
    'an unknown key',
    { 'testwright.config.json': '{ "exclud": [] }' },
    [],
    /config\.json: unknown key "exclud".*exclude/,
  ],
  ['a value of the wrong type', { '.testwrightrc': 'seed: soon' }, [], /\.testwrightrc: "seed"/],
  ['a config that does not parse', { 'testwright.config.ts': 'export default {' }, [], /config\.ts could not be read/],
  ['a broken Vitest config', { 'vitest.config.js': 'throw new Error("oops")' }, [], /Vitest configuration.*oops/],
  ['a missing path', {}, ['src/cart.ts'], /src\/cart\.ts does not exist/],
  ['a path in another project', { 'src/vite.config.js': '' }, ['src/twice.ts'], /belongs to the project in src/],
  ['a bad flag', {}, ['--seed', 'x'], /--seed.*whole number/],
])('%s exits 2 and is named', async (_, files, args, message) => {
  const project = inlineProject({ 'src/twice.ts': TWICE, ...files });

  const { code, stdout, stderr } = await project.testwright(['generate', '--json', ...args]);

  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(project.exists('src/twice.gen.test.ts')).toBe(false);
});
