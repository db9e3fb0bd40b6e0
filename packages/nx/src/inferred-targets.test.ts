import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createNodes } from './inferred-targets.ts';

test('both targets wait for what the tests wait for', async ({ onTestFinished }) => {
  const workspaceRoot = mkdtempSync(join(tmpdir(), 'targets-'));
  onTestFinished(() => rmSync(workspaceRoot, { recursive: true }));
  mkdirSync(join(workspaceRoot, 'app'));
  writeFileSync(join(workspaceRoot, 'app/project.json'), '{}');
  const nxJsonConfiguration = { targetDefaults: { test: { dependsOn: ['^build'] } } };

  const [node] = await createNodes[1](['app/vite.config.ts'], {}, { workspaceRoot, nxJsonConfiguration });

  expect(node![1].projects!.app!.targets).toMatchObject({
    'gen-tests': { dependsOn: ['^build'] },
    'gen-tests-patch': { dependsOn: ['^build'] },
  });
});
