import type { Plugin } from 'vite';
import { buildHooks } from './hosts/build.ts';
import { devHooks } from './hosts/dev.ts';
import { vitestHooks } from './hosts/vitest.ts';
import { PLUGIN_NAME, type PluginOptions } from './options.ts';

export type { PluginOptions };

/** Vite's own `Plugin` type differs between versions and between copies of one version. This one fits them all. */
export interface TestwrightPlugin {
  name: string;
}

/** Writes missing tests in watch mode and after builds. Tools load configs just to read them, so this does no work. */
export function testwright(options: PluginOptions = {}): TestwrightPlugin {
  const plugin: Plugin = { name: PLUGIN_NAME, ...vitestHooks(options), ...buildHooks(options), ...devHooks(options) };
  return plugin;
}
