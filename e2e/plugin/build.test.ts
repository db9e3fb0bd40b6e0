import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { configWith, GREET, SHIPPING } from './support.ts';

const LIBRARY = "build: { lib: { entry: 'src/shipping.ts', formats: ['es', 'cjs'], fileName: 'lib' } }";
const DEBUG = { env: { DEBUG: 'testwright' } };
const said = ({ stdout, stderr }: { stdout: string; stderr: string }) =>
  (stdout + stderr).match(/(?<=\[testwright\] ).*/g) ?? [];

test('a build generates once for all its environments, and the next has nothing to do until a file comes', async () => {
  const project = inlineProject({
    'vite.config.ts': configWith(
      'deadline: 600',
      `builder: {}, environments: { client: { ${LIBRARY} }, ssr: { build: { ssr: 'src/shipping.ts', outDir: 'dist/ssr' } } }`,
    ),
    'src/shipping.ts': SHIPPING,
  });
  const build = () => project.run('vite', ['build'], DEBUG);

  const first = await build();
  expect(first.code).toBe(0);
  expect(said(first)).toEqual(['src/shipping.gen.test.ts: wrote 2 tests', 'Looked at 1 file, and worked on 1.']);
  expect(readdirSync(project.path('dist'))).toEqual(['lib.cjs', 'lib.js', 'ssr']);
  expect(said(await build())).toEqual(['Nothing has changed since the last complete run.']);

  project.write('src/new/greet.ts', GREET);
  expect(said(await build())).toEqual([
    'src/new/greet.gen.test.ts: wrote 1 test',
    'Looked at 2 files, and worked on 1.',
  ]);
});

test('a failure or the deadline costs the build a message and nothing else', async () => {
  const project = inlineProject({
    'vite.config.ts': configWith('deadline: 0.001', LIBRARY),
    'src/shipping.ts': SHIPPING,
  });
  const late = await project.run('vite', ['build']);
  expect(late.code).toBe(0);
  expect(said(late)).toEqual([expect.stringContaining('Stopped after 0.001 s. The next run carries on')]);

  project.write('vite.config.ts', configWith("scope: 'some'", LIBRARY));
  const wrong = await project.run('vite', ['build']);
  expect(wrong.code).toBe(0);
  expect(said(wrong)).toEqual([expect.stringMatching(/"scope": .*"all"\|"changed" \[BAD_CONFIG\]/)]);
  expect(readdirSync(project.path('src'))).toEqual(['shipping.ts']);
});

test('options go over the config file, and a skipped build says why', async () => {
  const project = inlineProject({
    'vite.config.ts': configWith("modes: ['production']", LIBRARY),
    'testwright.config.json': '{ "plugin": { "debug": true, "modes": ["staging"] } }',
    'src/shipping.ts': SHIPPING,
  });
  expect(said(await project.run('vite', ['build', '--mode', 'staging']))).toEqual([
    'Skipped: the mode "staging" is not among the "modes".',
  ]);
  expect(said(await project.run('vite', ['build'], { env: { CI: 'true' } }))).toEqual([
    'Skipped: this is CI, and "ci" is not set.',
  ]);
  project.write('testwright.config.json', '{ "plugin": { "debug": true, "triggers": ["watch"] } }');
  expect(said(await project.run('vite', ['build']))).toEqual(['Skipped: "build" is not among the "triggers".']);
  expect(readdirSync(project.path('src'))).toEqual(['shipping.ts']);
});
