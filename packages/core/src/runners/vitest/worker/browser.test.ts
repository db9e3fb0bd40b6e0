import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createServer, type Plugin } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { prepareBrowser } from './browser.ts';

test("the browser's server passes no request on to the project's proxy", async () => {
  const asked: (string | undefined)[] = [];
  const backEnd = createHttpServer((request, response) => response.end(String(asked.push(request.url))));
  await once(backEnd.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void backEnd.close());
  const plugins: Plugin[] = [];
  prepareBrowser({ config: { browser: {} }, addBrowserPlugin: (plugin: Plugin) => plugins.push(plugin) } as never, {});
  const proxy = { '/api': `http://127.0.0.1:${(backEnd.address() as AddressInfo).port}` };
  const vite = await createServer({
    configFile: false,
    appType: 'custom',
    plugins,
    optimizeDeps: { noDiscovery: true },
    server: { proxy, middlewareMode: true, ws: false, watch: null },
  });
  const front = createHttpServer(vite.middlewares);
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (front.close(), vite.close()));

  const { status } = await fetch(`http://127.0.0.1:${(front.address() as AddressInfo).port}/api/orders`);

  expect({ status, asked }).toEqual({ status: 404, asked: [] });
});

test("the browser's server never tells the page to reload", async () => {
  const plugins: Plugin[] = [];
  prepareBrowser({ config: { browser: {} }, addBrowserPlugin: (plugin: Plugin) => plugins.push(plugin) } as never, {});
  const sent: unknown[] = [];
  const listening: Plugin = {
    name: 'listening',
    enforce: 'pre',
    configureServer: ({ ws }) => void (ws.send = (payload: unknown) => void sent.push(payload)),
  };
  const vite = await createServer({
    configFile: false,
    plugins: [listening, ...plugins],
    optimizeDeps: { noDiscovery: true },
    server: { middlewareMode: true, ws: false, watch: null },
  });
  onTestFinished(() => vite.close());

  vite.environments.client.hot.send({ type: 'full-reload' });
  vite.environments.client.hot.send({ type: 'ping' });

  expect(sent).toEqual([{ type: 'ping' }]);
});
