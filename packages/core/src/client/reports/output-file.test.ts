import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { checkOutputPath, saveOutput } from './output-file.ts';

const KIND = { noun: 'patch', starts: ['--- ', 'diff '] };
const folder = mkdtempSync(join(tmpdir(), 'testwright-output-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('makes missing folders, and replaces an empty file and earlier output', () => {
  const path = join(folder, 'new/tests.patch');
  for (const text of ['', 'diff a', '--- b', '']) {
    saveOutput(path, KIND, text);
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
});

test('leaves alone a file that took the path after the check', () => {
  const path = join(folder, 'notes');
  checkOutputPath(path, KIND);
  writeFileSync(path, 'mine');
  expect(() => saveOutput(path, KIND, '--- a')).toThrow('exists and is not a patch');
  expect(readFileSync(path, 'utf8')).toBe('mine');
});

test('refuses a folder', () => {
  expect(() => checkOutputPath(folder, KIND)).toThrow('exists and is not a patch');
});
