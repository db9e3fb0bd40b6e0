import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scriptedServer } from '../../../../../e2e/support/scripted-server.ts';
import { resolveModel } from './resolve-model.ts';
import { createTransport } from './transport.ts';

test.each([
  ['a remote server is reached through', false, 1, 'http://'],
  ['an address with no scheme names', false, 1, ''],
  ['a server on this machine is reached without', true, 0, 'http://'],
])('%s the proxy', async (_, isLoopback, expectedTunnels, scheme) => {
  const server = await scriptedServer(['code']);
  let tunnels = 0;
  const proxy = createServer().on('connect', (_request, socket) => {
    tunnels += 1;
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(Number(new URL(server.origin).port), '127.0.0.1')).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('http_proxy', `${scheme}127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  vi.stubEnv('no_proxy', '');
  onTestFinished(() => {
    proxy.close();
    vi.unstubAllEnvs();
  });

  const model = resolveModel({ baseUrl: server.baseUrl, name: 'coder' }, import.meta.dirname, {})!;
  const send = createTransport(model, { url: server.baseUrl, dialect: 'compatible', isLoopback });
  expect(await send({ model: 'coder', messages: [] }, new AbortController().signal)).toMatchObject({ kind: 'body' });
  expect(tunnels).toBe(expectedTunnels);
});

test('a proxy variable that is no address is named, and not quoted', () => {
  vi.stubEnv('https_proxy', 'me:secret@no such host');
  onTestFinished(() => void vi.unstubAllEnvs());
  const model = resolveModel({ baseUrl: 'http://127.0.0.1', name: 'coder' }, import.meta.dirname, {})!;
  expect(() => createTransport(model, { url: model.baseUrl, dialect: 'compatible', isLoopback: false })).toThrow(
    'https_proxy is not the address of a proxy. Write it as http://HOST:PORT.',
  );
});
