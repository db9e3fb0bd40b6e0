import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scriptedServer } from '../../../../../e2e/support/scripted-server.ts';
import { requireLlamaServer, startLlamaServer } from './llama-server.ts';

function standIn(source: string) {
  const folder = mkdtempSync(join(tmpdir(), 'testwright-'));
  const stopper = new AbortController();
  onTestFinished(() => {
    stopper.abort();
    rmSync(folder, { recursive: true });
  });
  const program = join(folder, 'llama-server.cjs');
  writeFileSync(program, `#!/usr/bin/env node\n${source}`, { mode: 0o755 });
  const options = { program, modelPath: 'm.gguf', name: 'm', port: 0, contextTokens: 4096, signal: stopper.signal };
  return { options, stopper };
}

test('a missing program comes with ways to get it', async () => {
  await expect(requireLlamaServer(join(import.meta.dirname, 'absent'))).rejects.toThrow('brew install llama.cpp');
});

test('a port in use is reported, not mistaken for our server', async () => {
  const port = Number(new URL((await scriptedServer(['ok'])).origin).port);
  await expect(startLlamaServer({ ...standIn('').options, port })).rejects.toThrow(`Cannot use port ${port}`);
});

describe.skipIf(process.platform === 'win32')('with a script standing in for llama-server', () => {
  test('the server is ready once its model has loaded, and stops on the signal', async () => {
    const { options, stopper } = standIn(`
      const flag = (name) => process.argv[process.argv.indexOf(name) + 1];
      let checks = 0;
      require('node:http')
        .createServer((_, response) => response.writeHead(checks++ ? 200 : 503).end(flag('--host')))
        .listen(flag('--port'), flag('--host'));`);
    const server = await startLlamaServer(options);
    const response = await fetch(server.baseUrl);
    expect([response.status, await response.text()]).toEqual([200, '127.0.0.1']);
    stopper.abort();
    expect(await server.ended).toBeUndefined();
  });

  test('a failed start shows the end of the log', async () => {
    const { options } = standIn(`console.error('failed to load model'); process.exit(1);`);
    await expect(startLlamaServer(options)).rejects.toThrow(/exit code 1[^]*failed to load model/);
  });
});
