import { readFileSync } from 'node:fs';
import {
  configFilesAround,
  digestOf,
  OWN_CONFIG_FILE,
  Store,
  variablesNamedIn,
  workspaceRootOf,
} from '@testwright/core/client';
import type { PluginSettings } from '@testwright/core/config';
import type { PluginOptions } from './options.ts';

/** A config file that imports another can change while its own text does not. */
const IMPORTS_OTHERS = /\b(from|import|require)\s*\(?\s*['"](?!testwright['"])/;

/** The plugin's settings. Loading and checking them costs more than a whole idle run may, so the result is kept. */
export async function settingsFor(root: string, options: PluginOptions): Promise<PluginSettings> {
  const files = configFilesAround(root);
  const texts = files.filter((path) => OWN_CONFIG_FILE.test(path)).map((path) => readFileSync(path, 'utf8'));
  const digest = digestOf(files, variablesNamedIn(texts), process.env, options);
  const store = new Store(workspaceRootOf(root), root);
  const kept = store.read<{ digest: string; settings: PluginSettings }[]>('plugin settings') ?? [];
  const known = kept.find((each) => each.digest === digest);
  if (known) return known.settings;

  const settings = await (await import('./load-settings.ts')).loadSettings(root, options);
  // A project's Vite config and its Vitest config may give different options.
  if (!texts.some((text) => IMPORTS_OTHERS.test(text)))
    store.write('plugin settings', [{ digest, settings }, ...kept.slice(0, 3)]);
  return settings;
}
