import { expect, test } from 'vitest';
import { needsLoader } from './needs-loader.ts';

const missing = (name: string) => `Cannot find module '${import.meta.dirname}/${name}' imported from /app/src/a.ts`;

test.each([
  ['Unknown file extension ".ts" for /app/src/a.ts', true],
  ['TypeScript enum is not supported in strip-only mode', true],
  [missing('needs-loader.js'), true],
  [missing('needs-loader'), true],
  [missing('deleted.js'), false],
  ["Cannot find module './needs-loader.js' imported from /app/src/a.ts", false],
])('%s: %s', (message, expected) => {
  expect(needsLoader(message)).toBe(expected);
});
