import { expect, test } from 'vitest';
import { privateValuesOf, shellFor, variablesReadIn } from './shell.ts';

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

test('the working folder is no password', () => {
  expect(shellFor({ PWD: '/Users/ada/shop' }).get('PWD')).toBe('/Users/ada/shop');
});

test('a value is private unless it is a switch, or the test spells it out', () => {
  const shell = shellFor({ CI: 'true', USER: 'grace', STAGE: 'staging', EDITOR: 'emacs' });
  expect(privateValuesOf(shell, ['CI', 'USER', 'STAGE', 'UNSET'], "it('knows staging')")).toEqual(['grace']);
});
