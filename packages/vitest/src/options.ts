import type { Config, PluginConfig } from '@testwright/core/config';

export const PLUGIN_NAME = 'testwright';

/** The config file's `plugin` settings and all its others, side by side. They take precedence over the file. */
export type PluginOptions = PluginConfig & Omit<Config, 'plugin' | '$schema'>;

export function splitOptions(options: PluginOptions): { own: PluginConfig; config: Config } {
  const { triggers, modes, ci, scope, deadline, debug, ...config } = options;
  const own = Object.entries({ triggers, modes, ci, scope, deadline, debug }).filter(
    ([, value]) => value !== undefined,
  );
  return { own: Object.fromEntries(own), config };
}
