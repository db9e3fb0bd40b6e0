import { expect, test } from 'vitest';
import { folderWith } from '../../shared/test-support.ts';
import { installationOf } from './helper-packages.ts';

test.each([
  ['yarn@1.22.22', 'yarn add -D vitest@3'],
  ['yarn@4.5.0', 'yarn add -D vitest@4'],
])('%s gets a Vitest that it can install', async (packageManager, command) => {
  const { words } = await installationOf(['vitest'], folderWith({ 'package.json': { packageManager } }), []);
  expect(words.join(' ')).toBe(command);
});
