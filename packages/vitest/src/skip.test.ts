import { pluginSchema } from '@testwright/core/config';
import { expect, test } from 'vitest';
import { objectionTo, vetoIn } from './skip.ts';

test.each([
  [{ env: { TESTWRIGHT: 'OFF' } }, 'TESTWRIGHT is off'],
  [{ env: { TESTWRIGHT_INNER: '1' } }, 'Testwright itself'],
  [{ env: { VITEST_VSCODE: 'true' } }, 'VS Code'],
  [{ argv: ['node', '/ide/vitest-intellij/reporter.js'] }, 'JetBrains'],
  [{ globals: { NX_GRAPH_CREATION: true } }, 'Nx'],
  [{ env: { STORYBOOK: 'true' } }, 'Storybook'],
  [{ env: { VITEST_STORYBOOK: 'true' } }, 'Storybook'],
  [{ env: { STRYKER_MUTATOR_WORKER: '0' } }, 'Stryker'],
  [{ env: { VITEST_WORKER_ID: '0' } }, 'a running test'],
])('%o keeps the plugin idle', (marks, reason) => {
  expect(vetoIn({ env: {}, argv: [], globals: {}, ...marks })).toContain(reason);
});

test('marks that are switched off do not count', () => {
  const env = { VITEST: 'true', VITEST_STORYBOOK: 'false', CI: 'false' };
  expect(vetoIn({ env, argv: ['node', 'vitest'], globals: { NX_GRAPH_CREATION: false } })).toBeUndefined();
  expect(objectionTo({ trigger: 'build', mode: 'production' }, pluginSchema.parse({}), env)).toBeUndefined();
});

test('by default it generates in watch mode and after builds, in any mode, and under CI only if asked', () => {
  const allowed = (config: object, env: NodeJS.ProcessEnv) =>
    (['watch', 'build', 'run', 'dev'] as const).filter(
      (trigger) => !objectionTo({ trigger, mode: 'staging' }, pluginSchema.parse(config), env),
    );
  expect(allowed({}, {})).toEqual(['watch', 'build']);
  expect(allowed({}, { CI: '1' })).toEqual([]);
  expect(allowed({}, { TF_BUILD: 'True' })).toEqual([]);
  expect(allowed({ ci: true }, { CI: '1' })).toEqual(['watch', 'build']);
});
