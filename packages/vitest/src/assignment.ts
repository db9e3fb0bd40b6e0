import { realpathSync } from 'node:fs';
import type { PluginSettings } from '@testwright/core/config/plugin-schema';
import type { GenerateRequest } from '@testwright/core/generate/generate';
import { projectRootOf } from '@testwright/core/project/paths';
import { splitOptions, type PluginOptions } from './options.ts';
import { settingsFor } from './settings.ts';
import { objectionTo, vetoIn, type Trigger } from './skip.ts';
import { Voice, type HostLogger } from './voice.ts';

/** A moment at which the plugin might generate. */
export interface Occasion {
  trigger: Trigger;
  folder: string;
  mode: string;
  options: PluginOptions;
  logger: HostLogger;
  /** The host's own reason not to. */
  veto?: string;
}

/** The work that an occasion calls for. */
export interface Assignment {
  root: string;
  request: GenerateRequest;
  settings: PluginSettings;
  voice: Voice;
}

/** Decides whether to generate, and says why not if asked to. It never throws. */
export async function assignmentFor(occasion: Occasion): Promise<Assignment | undefined> {
  const { env, argv } = process;
  const { options, folder, logger } = occasion;
  const voice = new Voice(logger);
  voice.isVerbose =
    options?.debug === true || /testwright|^\*$/.test(env.DEBUG ?? '') || env.NX_VERBOSE_LOGGING === 'true';
  try {
    const veto = vetoIn({ env, argv, globals: globalThis }) ?? occasion.veto;
    if (veto) return void voice.debug(`Skipped: ${veto}.`);
    const root = projectRootOf(realpathSync(folder));
    const settings = await settingsFor(root, options);
    voice.isVerbose ||= settings.debug;
    const objection = objectionTo(occasion, settings, env);
    if (objection) return void voice.debug(`Skipped: ${objection}.`);
    const { config } = splitOptions(options);
    return { root, settings, voice, request: { config, changed: settings.scope === 'changed', changedFirst: true } };
  } catch (error) {
    return void voice.fail(error);
  }
}
