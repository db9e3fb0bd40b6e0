import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { inlineProject } from '../support/project.ts';
import { scriptedServer } from '../support/scripted-server.ts';

const STAND_IN = `#!/usr/bin/env node
const flag = (name) => process.argv[process.argv.indexOf(name) + 1];
const reply = { choices: [{ message: { content: 'Hello from ' + flag('--alias') }, finish_reason: 'stop' }] };
if (!process.argv.includes('--version'))
  require('node:http').createServer((_, response) => response.end(JSON.stringify(reply))).listen(flag('--port'), flag('--host'));
`;

test.skipIf(process.platform === 'win32')('a listed model is fetched, served on loopback and talked to', async () => {
  const hub = await scriptedServer([(response) => response.end('GGUF weights')]);
  const project = inlineProject({ 'llama-server.cjs': STAND_IN });
  chmodSync(project.path('llama-server.cjs'), 0o755);
  const options = { env: { HF_ENDPOINT: hub.origin, XDG_CACHE_HOME: project.path('cache') } };
  const [{ id }] = (await project.report(['model'], options)).models;
  const args = [id, '--llama-server', project.path('llama-server.cjs')];

  const chat = project.start('testwright', ['model', 'chat', ...args], options);
  chat.stdin!.end('Hi\n');
  expect(await chat.result).toMatchObject({ code: 0, stdout: `Hello from ${id}\n` });

  const serve = project.start('testwright', ['model', 'serve', ...args, '--port', '0', '--json'], options);
  onTestFinished(() => void serve.kill());
  const { baseUrl } = JSON.parse((await once(serve.stdout!, 'data'))[0]);
  expect(baseUrl).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/v1$/);
  expect((await fetch(baseUrl)).ok).toBe(true);
  serve.kill('SIGINT');
  expect((await serve.result).code).toBe(0);
  expect(hub.requests).toHaveLength(1);
});

test('a missing llama-server comes with ways to get it', async () => {
  const project = inlineProject({});
  const { code, stderr } = await project.testwright(['model', 'serve', '--llama-server', project.path('absent')]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('brew install llama.cpp')]);
});
