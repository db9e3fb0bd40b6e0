import { expect, test } from 'vitest';
import { importFailure } from './import-failure.ts';

test.each([
  ["Cannot find package 'zod' imported from '/app/src/a.ts'", 'Install or build that package'],
  ["Cannot find package '@/lib/db' imported from '/app/src/a.ts'", 'the alias or the plugin'],
  ["Cannot find module './generated' imported from '/app/src/a.ts'", 'Correct that path'],
  ['ReferenceError: window is not defined', 'Install jsdom'],
  ['Unknown file extension ".css" for /app/node_modules/ui/a.css', 'deps.inline'],
  ['API_URL must be set', 'set-up file'],
])('shows %s with a step that fits it', (message, step) => {
  expect(importFailure(`${message}\n    at load`).problem).toEqual({
    code: 'IMPORT_FAILED',
    reason: `It cannot be imported: ${message}`,
    next: expect.stringContaining(step),
  });
});
