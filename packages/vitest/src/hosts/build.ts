import type { Plugin, ResolvedConfig } from 'vite';
import { assignmentFor, type Assignment } from '../assignment.ts';
import { generateOnce } from '../generate-once.ts';
import type { PluginOptions } from '../options.ts';
import { Watcher } from '../watcher.ts';

// Vite loads the config anew for each environment, and frameworks run builds within builds, so these span the process.
const builds = new Map<string, Promise<void>>();
const watchers = new Map<string, Promise<Watcher | undefined>>();

/** `vite build`, with or without `--watch`. Tests are written after the bundle, which they thus cannot get into. */
export function buildHooks(options: PluginOptions): Partial<Plugin> {
  let config: ResolvedConfig | undefined;
  let hasFailed = false;
  const assign = (
    trigger: 'build' | 'watch',
    { root, mode, logger, build }: ResolvedConfig,
  ): Promise<Assignment | undefined> => {
    const veto = build.write ? undefined : 'this build writes nothing';
    return assignmentFor({ trigger, folder: root, mode, logger, options, veto });
  };
  const watcher = (): Promise<Watcher | undefined> | undefined =>
    config?.build.watch ? watchers.get(config.root) : undefined;

  return {
    configResolved(resolved) {
      config = resolved.command === 'build' && !resolved.isWorker ? resolved : undefined;
    },
    buildEnd(error) {
      hasFailed = error !== undefined;
    },
    renderError() {
      hasFailed = true;
    },
    async writeBundle() {
      if (!config?.build.watch) return;
      if (!watchers.has(config.root))
        watchers.set(
          config.root,
          assign('watch', config).then((assignment) => assignment && new Watcher(assignment)),
        );
      void (await watcher())?.start();
    },
    async watchChange(path) {
      (await watcher())?.notice(path);
    },
    async closeWatcher() {
      const closing = watcher();
      if (closing) watchers.delete(config!.root);
      (await closing)?.close();
    },
    closeBundle: {
      order: 'post',
      sequential: true,
      async handler() {
        if (!config || config.build.watch || hasFailed) return;
        if (!builds.has(config.root))
          builds.set(
            config.root,
            assign('build', config).then((assignment) => assignment && generateOnce(assignment)),
          );
        await builds.get(config.root);
      },
    },
  };
}
