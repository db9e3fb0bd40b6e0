import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { ViteDevServer } from 'vite';
import { assignmentFor } from '../assignment.ts';
import { generateOnce } from '../generate-once.ts';
import type { PluginOptions } from '../options.ts';
import { Watcher } from '../watcher.ts';
import { optionsFor } from './vitest.ts';

/**
 * Vitest before 3.1, which shows plugins nothing but its Vite server. So the command line must tell a test run from a
 * tool that only loads the config. Call this from `configureServer`, which Vitest awaits before it looks for tests.
 */
export async function serveEarlyVitest(server: ViteDevServer, options: PluginOptions): Promise<void> {
  const { root, mode, configFile, plugins } = server.config;
  if (!isEarlyVitestCommand() || !plugins.some(({ name }) => name === 'vitest')) return;
  const isWatching = server.config.server.watch !== null;
  const command = process.argv.slice(2).find((argument) => argument === 'list' || argument === 'bench');
  const assignment = await assignmentFor({
    trigger: isWatching ? 'watch' : 'run',
    folder: root,
    mode,
    options: optionsFor(root, configFile, options),
    // The reporters are out of sight, and a program may be reading what they print.
    logger: { info: console.error, warn: console.error },
    veto: command && `this is \`vitest ${command}\``,
  });
  if (!assignment) return;
  if (!isWatching) return generateOnce(assignment);
  const watcher = new Watcher(assignment);
  watcher.follow(server.watcher);
  // This server has no port, and so no event for its end.
  const { close } = server;
  server.close = () => {
    watcher.close();
    return close();
  };
  void watcher.start();
}

function isEarlyVitestCommand(): boolean {
  const program = process.argv[1] ?? '';
  if (!/^vitest(\.mjs)?$/.test(basename(program))) return false;
  const manifest = join(dirname(realpathSync(program)), 'package.json');
  return /^(2\.|3\.0\.)/.test((JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version);
}
