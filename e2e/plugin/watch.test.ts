import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { configWith, GREET, OWN_TEST, SHIPPING, watching } from './support.ts';

const SETTLED = ['Answered the save', 'Up to date.'];
const unmarked = (text: string) => text.replace(/ \/\/ tw:\w+/g, '');

test('vitest --watch writes drafts that follow the code, and leaves edited and committed tests red', async () => {
  const project = inlineProject({
    'vitest.config.ts': configWith(),
    'src/greet.ts': GREET,
    'src/own.test.ts': OWN_TEST,
  });
  await project.commit();
  const tests = () => project.read('src/shipping.gen.test.ts');
  const save = (text: string) => () => project.write('src/shipping.ts', text);
  const vitest = watching(project, 'vitest', ['--watch', '--reporter=verbose']);

  // The user's tests come first, then the backlog.
  await vitest.until('Waiting for file changes', 'src/greet.gen.test.ts > greet: added', 'Up to date.');

  // New tests run at once, and writing them starts nothing.
  await vitest.after(save(SHIPPING), 'shipping: added', '✓ src/shipping.gen.test.ts');
  let output = await vitest.until(...SETTLED);
  expect(new Set(output.match(/Answered the save.*/g))).toEqual(new Set(['Answered the save of src/shipping.ts.']));
  const first = tests();
  expect(first).toContain('toBe(5)');

  output = await vitest.after(save(SHIPPING.slice(0, -8)), 'Waiting for src/shipping.ts to parse');
  expect(output.match(/\[testwright\]/g)).toHaveLength(1);
  expect(tests()).toBe(first);

  // Drafts outlive the restart that a config edit causes.
  await vitest.after(() => project.edit('vitest.config.ts', (text) => `${text}\n`), 'Restarting', 'Up to date.');
  output = await vitest.after(save(SHIPPING.replace(': 5;', ': 7;')), '  - returns 5', ...SETTLED);
  expect(output).toMatch(/removed 1 draft, as "returns 5.*" failed: expected 7 to be 5/);
  expect(unmarked(tests())).toBe(unmarked(first).replace('returns 5', 'returns 7').replace('toBe(5)', 'toBe(7)'));

  // A function's drafts come and go with it, imports and all.
  const single = tests();
  await vitest.after(() => project.edit('src/shipping.ts', (text) => text + GREET), 'greet: added', ...SETTLED);
  expect(tests()).toMatch(/import {.*greet/);
  await vitest.after(save(SHIPPING.replace(': 5;', ': 7;')), 'greet: removed', ...SETTLED);
  expect(tests()).toBe(single);

  // A comment stays where it is while the drafts around it are replaced.
  const commented = single.replace(/\}\);\n$/, '  // TODO: ask sales\n$&');
  project.write('src/shipping.gen.test.ts', commented);
  await vitest.after(save(SHIPPING.replace(': 5;', ': 8;')), '  - returns 7', ...SETTLED);
  await vitest.after(save(SHIPPING.replace(': 5;', ': 7;')), '  - returns 8', ...SETTLED);
  expect(tests()).toBe(commented);

  // Of two tests, the one that was edited stays, and stays red.
  project.edit('src/shipping.gen.test.ts', (text) => text.replace('toBe(7);', 'toBe(7); // agreed with sales'));
  await vitest.after(save(SHIPPING.replace(': 5;', ': 9;')), ...SETTLED);
  expect(tests()).toContain('toBe(7); // agreed with sales');
  expect(tests()).not.toContain('toBe(9)');

  await vitest.after(() => rmSync(project.path('src/greet.ts')), 'greet: removed', ...SETTLED);
  expect(project.exists('src/greet.gen.test.ts')).toBe(false);

  await vitest.after(() => project.write('src/greet.ts', GREET), 'greet: added', ...SETTLED);
  await project.commit();
  const committed = project.read('src/greet.gen.test.ts');
  await vitest.after(() => project.write('src/greet.ts', GREET.replace('Hello', 'Hi')), ...SETTLED);
  await vitest.until('× src/greet.gen.test.ts');
  expect(project.read('src/greet.gen.test.ts')).toBe(committed);
});

test('a save in a large file is answered in part first, and ends in the tests that the CLI writes', async () => {
  const grade = (name: string) =>
    `export function ${name}(score: number): string {\n${[90, 80, 70, 60].map((limit) => `  if (score >= ${limit}) return '${name} ${limit}';\n`).join('')}  return 'none';\n}\n`;
  const source = grade('maths') + grade('music');
  const project = inlineProject({
    'vite.config.ts': configWith('', "build: { lib: { entry: 'src/grades.ts', formats: ['es'] } }"),
    'src/grades.ts': source,
  });
  const vite = watching(project, 'vite', ['build', '--watch']);
  await vite.until('built in', 'music: added', 'Up to date.');
  const before = project.read('src/grades.gen.test.ts');

  const output = await vite.after(
    () => project.write('src/grades.ts', source + SHIPPING),
    'shipping: added',
    ...SETTLED,
  );
  expect(output).not.toMatch(/> (maths|music)/);

  const twin = inlineProject({ 'src/grades.ts': source + SHIPPING, 'src/grades.gen.test.ts': before });
  await twin.generate();
  expect(project.read('src/grades.gen.test.ts')).toBe(twin.read('src/grades.gen.test.ts'));
});

test('vite dev generates when asked', async () => {
  const project = inlineProject({ 'vite.config.ts': configWith(), 'src/greet.ts': GREET });
  const vite = watching(project, 'vite', ['dev']);
  await vite.until('Skipped: "dev" is not among the "triggers".');
  await vite.after(() => project.write('vite.config.ts', configWith("triggers: ['dev']")), 'greet: added 1 draft');
  expect(project.read('src/greet.gen.test.ts')).toContain('Hello, ');
});
