import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { cosmiconfig, defaultLoaders, type Loader } from 'cosmiconfig';
import stripJsonComments from 'strip-json-comments';
import type { z } from 'zod';
import { messageOf, TestwrightError } from '../errors.ts';
import { slash, workspaceRootOf } from '../paths.ts';
import { configSchema, withDefaults, type Config, type Settings } from './schema.ts';

const SCRIPTS = ['ts', 'mts', 'js', 'mjs', 'cjs'];
export const SEARCH_PLACES = [
  ...[...SCRIPTS, 'json'].map((extension) => `testwright.config.${extension}`),
  '.testwrightrc',
  ...['json', 'yaml', 'yml', ...SCRIPTS].map((extension) => `.testwrightrc.${extension}`),
  'package.json',
];

export interface LoadedConfig {
  settings: Settings;
  /** Every file that could hold or change it. */
  files: string[];
}

/** Layers the caller's options over the project's file, and that over the workspace's. */
export async function loadConfig(root: string, overrides: Config = {}): Promise<LoadedConfig> {
  const folders = [...new Set([workspaceRootOf(root), root])];
  const layers: Config[] = [];
  for (const folder of folders) layers.push(await readLayer(folder));
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  layers.push(checked(given, 'The options', root));
  const settings = withDefaults(parsed(layers.reduce(layered), 'The configuration'));
  return { settings, files: folders.flatMap((folder) => SEARCH_PLACES.map((name) => `${folder}/${name}`)) };
}

function layered(below: Config, above: Config): Config {
  // A key belongs to the server that it was set for, so a layer that names another server starts afresh.
  const keepsServer = above.model?.baseUrl === undefined || above.model.baseUrl === below.model?.baseUrl;
  const bringsKey = above.model?.apiKey !== undefined || above.model?.apiKeyEnv !== undefined;
  const inherited =
    keepsServer && !bringsKey ? below.model : { ...below.model, apiKey: undefined, apiKeyEnv: undefined };
  return {
    ...below,
    ...above,
    model: above.model ? { ...inherited, ...above.model } : below.model,
    plugin: above.plugin ? { ...below.plugin, ...above.plugin } : below.plugin,
  };
}

async function readLayer(folder: string): Promise<Config> {
  // The project's own TypeScript may be one with no API, so Vite compiles the file.
  const script: Loader = async (path) =>
    (await (await import('vite')).loadConfigFromFile({ command: 'serve', mode: 'test' }, path, folder, 'silent'))
      ?.config;
  const json: Loader = (path, text) =>
    defaultLoaders['.json'](path, stripJsonComments(text.trimStart(), { trailingCommas: true }));
  const rc: Loader = (path, text) => (/^\s*(\{|\/[/*])/.test(text) ? json : defaultLoaders.noExt)(path, text);
  const loaders = {
    ...Object.fromEntries(SCRIPTS.map((extension) => [`.${extension}`, script])),
    '.json': json,
    noExt: rc,
  };
  const found = await cosmiconfig('testwright', {
    searchPlaces: SEARCH_PLACES,
    loaders,
    cache: false,
    searchStrategy: 'none',
  })
    .search(folder)
    .catch((cause: Error & { filepath?: string }) => {
      throw new TestwrightError(
        'BAD_CONFIG',
        `${cause.filepath ?? `The configuration in ${folder}`} could not be read: ${messageOf(cause)}`,
        { cause },
      );
    });
  return found ? checked(found.config, found.filepath, folder) : {};
}

/** The layer as written, with no defaults filled in, and its file names made absolute. */
function checked(layer: unknown, origin: string, folder: string): Config {
  parsed(layer, origin);
  const config = { ...(layer as Config) };
  for (const key of ['vitestConfig', 'tsconfig'] as const) {
    if (config[key] === undefined) continue;
    config[key] = slash(resolve(folder, config[key]));
    if (!existsSync(config[key]))
      throw new TestwrightError(
        'BAD_CONFIG',
        `${origin}: "${key}" names ${config[key]}, which does not exist. Correct the path.`,
      );
  }
  return config;
}

function parsed(layer: unknown, origin: string): z.output<typeof configSchema> {
  const result = configSchema.safeParse(layer);
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => {
    const at = (...more: string[]): string => `"${[...issue.path, ...more].join('.')}"`;
    if (issue.code !== 'unrecognized_keys') return `${issue.path.length > 0 ? at() : 'the whole'}: ${issue.message}`;
    const known = Object.keys(configSchema.shape).filter((key) => key !== '$schema');
    return `unknown key ${issue.keys.map((key) => at(key)).join(', ')}. Remove it, or correct it${issue.path.length === 0 ? ` to one of: ${known.join(', ')}` : ''}.`;
  });
  throw new TestwrightError('BAD_CONFIG', `${origin}: ${faults.join('\n  ')}`);
}
