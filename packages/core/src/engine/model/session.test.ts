import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedServer } from '../../../../../e2e/support/scripted-server.ts';
import type { EngineEvent } from '../../shared/reports/generate.ts';
import { Secrets } from '../project/secrets.ts';
import type { Context } from '../session.ts';
import { modelClientOf } from './session.ts';

test('the commands of one process share one token cap, and are warned of it once', async () => {
  const server = await scriptedServer(['ok']);
  const root = mkdtempSync(join(tmpdir(), 'testwright-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  // Each request sets aside 11 + 10 tokens, and spends 15.
  const model = { baseUrl: server.baseUrl, name: 'scripted', replyTokens: 10, maxTokensPerRun: 30 };
  const events: EngineEvent[] = [];

  const kinds: string[] = [];
  for (const content of ['command 1', 'command 2', 'command 3']) {
    const context = {
      project: { root, settings: { model }, store: { folder: root } },
      toolchain: async () => ({ secrets: new Secrets([root]) }),
      emit: (event: EngineEvent) => events.push(event),
    } as unknown as Context;
    kinds.push((await (await modelClientOf(context))!.complete([{ role: 'user', content }])).kind);
  }
  expect(kinds).toEqual(['text', 'token-cap', 'token-cap']);
  expect(events).toEqual([{ type: 'warning', message: expect.stringContaining('cap of 30 tokens') }]);
});
