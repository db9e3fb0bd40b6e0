import type { Plugin, ViteDevServer } from 'vite';
import { assignmentFor } from '../assignment.ts';
import type { PluginOptions } from '../options.ts';
import { Watcher } from '../watcher.ts';
import { serveEarlyVitest } from './early-vitest.ts';

/** `vite dev`, and a Vitest too old for `configureVitest`. Tools make servers just to load modules, so only one that listens counts. */
export function devHooks(options: PluginOptions): Partial<Plugin> {
  return {
    async configureServer(server) {
      if (server.config.plugins.some(({ name }) => name.startsWith('vitest'))) return serveEarlyVitest(server, options);
      server.httpServer?.once('listening', () => void watch(server, options));
    },
  };
}

async function watch({ config, watcher: files, httpServer }: ViteDevServer, options: PluginOptions): Promise<void> {
  const { root, mode, logger } = config;
  const assignment = await assignmentFor({ trigger: 'dev', folder: root, mode, logger, options });
  if (!assignment || !httpServer!.listening) return;
  const watcher = new Watcher(assignment);
  watcher.follow(files);
  httpServer!.once('close', () => watcher.close());
  await watcher.start();
}
