import { expect, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { configWith, GREET, OWN_TEST, SHIPPING } from './support.ts';

test('vitest run generates when asked, once for all projects, for changed files alone, and runs the new tests', async () => {
  const project = inlineProject({
    'vitest.config.ts': configWith(
      "debug: true, triggers: ['run'], scope: 'changed', deadline: 600",
      "test: { projects: ['packages/*'] }",
    ),
    'tsconfig.json': null,
    'packages/a/vitest.config.ts': configWith("triggers: ['run']"),
    'packages/a/src/old.ts': GREET,
    'packages/b/vitest.config.ts': 'export default {};',
  });
  await project.commit();
  project.write('packages/a/src/shipping.ts', SHIPPING);
  project.write('packages/b/src/greet.ts', GREET);

  expect((await project.run('vitest', ['list'])).stderr).toContain(
    'Skipped: Vitest was loaded, but started no test run.',
  );
  expect(project.exists('packages/a/src/shipping.gen.test.ts')).toBe(false);

  const { code, stdout, stderr } = await project.run('vitest', ['run', '--reporter=tap-flat']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^TAP version 13\n1\.\.3\n(ok .*\n){3}$/);
  expect(stderr.match(/Looked at.*/g)).toEqual(['Looked at 2 files, and worked on 2.']);
  expect(project.exists('packages/a/src/old.gen.test.ts')).toBe(false);
});

test('a root that only lists projects is heard, and a plain run is left as it is', async () => {
  const project = inlineProject({
    'vitest.config.ts': configWith('debug: true', "test: { include: ['**/*.test.ts'], projects: ['packages/*'] }"),
    'packages/a/src/shipping.ts': SHIPPING,
    'packages/a/src/own.test.ts': OWN_TEST,
  });
  const { stdout } = await project.run('vitest', ['run']);
  expect(stdout.match(/\[testwright\].*/g)).toEqual(['[testwright] Skipped: "run" is not among the "triggers".']);
  expect(stdout).toMatch(/Tests +1 passed \(1\)/);
  expect(project.exists('packages/a/src/shipping.gen.test.ts')).toBe(false);
});

test("both of the hosts' defineConfig take the plugin, and its options are typed", async () => {
  const config = (host: string) =>
    `import { testwright } from 'testwright/vitest';\nimport { defineConfig } from '${host}';\n` +
    `export default defineConfig({ plugins: [testwright({ triggers: ['run'], exclude: ['src/old'] })] });\n`;
  const project = inlineProject({
    'src/vite.ts': config('vite'),
    'src/vitest.ts': config('vitest/config'),
    'src/wrong.ts': config('vite').replace("'run'", "'always'"),
  });
  const { stdout } = await project.run('tsc', ['-p', '.']);
  expect(stdout.match(/^\S+(?=\(\d)/gm)).toEqual(['src/wrong.ts']);
});
