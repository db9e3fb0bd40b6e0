import { realpathSync } from 'node:fs';
import { projectRootOf, type GenerateRequest } from '@testwright/core/client';
import type { PluginSettings } from '@testwright/core/config';
import { splitOptions, type PluginOptions } from './options.ts';
import { PluginLog, type HostLogger } from './plugin-log.ts';
import { settingsFor } from './settings.ts';
import { objectionTo, vetoIn, type Trigger } from './skip.ts';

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
  log: PluginLog;
}

/** Decides whether to generate, and says why not if asked to. It never throws. */
export async function assignmentFor(occasion: Occasion): Promise<Assignment | undefined> {
  const { env, argv } = process;
  const { options, folder, logger } = occasion;
  const log = new PluginLog(logger);
  log.isVerbose =
    options?.debug === true || /testwright|^\*$/.test(env.DEBUG ?? '') || env.NX_VERBOSE_LOGGING === 'true';
  try {
    const veto = vetoIn({ env, argv, globals: globalThis }) ?? occasion.veto;
    if (veto) return void log.debug(`Skipped: ${veto}.`);
    const root = projectRootOf(realpathSync.native(folder));
    const settings = await settingsFor(root, options);
    log.isVerbose ||= settings.debug;
    const objection = objectionTo(occasion, settings, env);
    if (objection) return void log.debug(`Skipped: ${objection}.`);
    const { config } = splitOptions(options);
    return { root, settings, log, request: { config, changed: settings.scope === 'changed', changedFirst: true } };
  } catch (error) {
    return void log.fail(error);
  }
}
