import { expect, test } from 'vitest';
import { shellFor, variablesReadIn } from './shell.ts';

test.for([
  ['it.skipIf(process.env.CI)', ['CI']],
  ["process.env['SLOW'] ?? env?.FAST", ['SLOW', 'FAST']],
  ['const { HOME, USER } = process.env;', ['HOME', 'USER']],
  ["if ('DEBUG' in process.env)", ['DEBUG']],
  ["import { isCI } from 'std-env';", ['CI']],
  ['const CI = environment.HOME;', []],
] as const)('finds what %s reads', ([text, names]) => {
  expect(variablesReadIn(text)).toEqual(names);
});

test('hands on the shell without its secrets, and without what would undo the confinement', () => {
  const shell = shellFor({ CI: 'true', API_TOKEN: 'hunter2-hunter2-hunter2', NODE_OPTIONS: '--allow-worker' });

  expect([...shell.keys()]).toEqual(['CI', 'API_TOKEN']);
  expect(shell.get('CI')).toBe('true');
  expect(shell.get('API_TOKEN')).not.toContain('hunter2');
});
