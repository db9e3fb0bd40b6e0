import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { projectEnv } from './project-env.ts';

/** As in a batch, for which Nx has already loaded the workspace's file. */
function envOf(workspaceFile: string, projectFile: string, shell = {}) {
  const root = mkdtempSync(join(tmpdir(), 'testwright-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, 'app'));
  writeFileSync(join(root, '.env'), workspaceFile);
  writeFileSync(join(root, 'app/.env'), projectFile);
  return projectEnv(root, join(root, 'app'), { ...parseEnv(workspaceFile), ...shell });
}

test("the shell beats the project's file, which beats the workspace's", () => {
  expect(envOf('A=root\nB=root\nC=root', '\uFEFFB=app\r\nC=app\r\n', { C: 'shell' })).toEqual({
    A: 'root',
    B: 'app',
    C: 'shell',
  });
});

test("the workspace's key does not follow a project to another server", () => {
  const workspace = 'TESTWRIGHT_BASE_URL=https://a.example\nTESTWRIGHT_API_KEY=secret';
  expect(envOf(workspace, 'TESTWRIGHT_MODEL=small').TESTWRIGHT_API_KEY).toBe('secret');
  expect(envOf(workspace, 'TESTWRIGHT_BASE_URL=https://b.example')).toEqual({
    TESTWRIGHT_BASE_URL: 'https://b.example',
  });
});
