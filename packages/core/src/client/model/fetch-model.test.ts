import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedServer, type Answer } from '../../../../../e2e/support/scripted-server.ts';
import { fetchModel } from './fetch-model.ts';

function target() {
  const folder = mkdtempSync(join(tmpdir(), 'testwright-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'model.gguf');
}

test.each<[string, Answer[]]>([
  ['sends the rest', [{ status: 206, body: 'weights' }]],
  ['ignores ranges', [{ body: 'GGUF weights' }]],
  ['rejects the range', [{ status: 416, body: '' }, { body: 'GGUF weights' }]],
])('an interrupted download is completed by a server that %s', async (_, script) => {
  const path = target();
  writeFileSync(`${path}.part`, 'GGUF ');
  const server = await scriptedServer(script);
  await fetchModel(server.origin, path);
  expect(server.requests[0]?.headers.range).toBe('bytes=5-');
  expect(readFileSync(path, 'utf8')).toBe('GGUF weights');
});

const dropped: Answer = (response) =>
  response.writeHead(200, { 'content-length': '99' }).write('GGUF', () => response.destroy());

test.each<[string, Answer]>([
  ['HTTP 404', { status: 404, body: '' }],
  ['not a GGUF file', { body: '<html>Sign in</html>' }],
  ['other side closed', dropped],
])('"%s" leaves no model behind', async (reason, answer) => {
  const path = target();
  const server = await scriptedServer([answer]);
  await expect(fetchModel(server.origin, path)).rejects.toThrow(reason);
  expect(readdirSync(dirname(path))).not.toContain('model.gguf');
});
