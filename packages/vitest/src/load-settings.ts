import { TestwrightError } from '@testwright/core/client';
import { loadConfig, pluginSchema, type PluginSettings } from '@testwright/core/config';
import { splitOptions, type PluginOptions } from './options.ts';

/** Checks all the options, and layers the plugin's own over the config file's. */
export async function loadSettings(root: string, options: PluginOptions): Promise<PluginSettings> {
  const { own, config } = splitOptions(options);
  const { settings } = await loadConfig(root, config);
  const result = pluginSchema.safeParse({ ...settings.plugin, ...own });
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `"${path.join('.')}": ${message}`);
  throw new TestwrightError('BAD_CONFIG', `The options of testwright(): ${faults.join('\n  ')}`);
}
