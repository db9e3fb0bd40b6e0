/// <reference types="vitest/config" />
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { isWithin, slash, VITE_CONFIGS } from '@testwright/core/client';
import type { Plugin } from 'vite';
import type { TestProject, Vitest } from 'vitest/node';
import { assignmentFor, type Assignment, type Occasion } from '../assignment.ts';
import { generateOnce } from '../generate-once.ts';
import { PLUGIN_NAME, type PluginOptions } from '../options.ts';
import { vetoIn } from '../skip.ts';
import { Watcher } from '../watcher.ts';
import { loggerOf } from './vitest-logger.ts';

const CARRIER_NAME = `${PLUGIN_NAME}-root`;

/** A folder whose config holds the plugin. */
interface Claim {
  folder: string;
  configFile: string | undefined;
  options: PluginOptions;
}

/** The claims on each Vitest that has been configured and has not yet started. */
const pending = new WeakMap<Vitest, Claim[]>();

/** `vitest`, in watch mode or for one run. */
export function vitestHooks(options: PluginOptions): Partial<Plugin> {
  const configureVitest: Plugin['configureVitest'] = ({ vitest, project }) => {
    if (!pending.has(vitest)) pending.set(vitest, interceptStart(vitest));
    pending.get(vitest)!.push(claimOf(vitest, project, options));
  };
  return {
    configureVitest,
    config({ test }) {
      // Vitest calls `configureVitest` on projects alone, so a root that only lists others needs one to carry the hook.
      const inherits = (project: unknown): boolean => (project as { extends?: unknown }).extends === true;
      const isCarrier = (project: unknown): boolean => (project as typeof carrier).test?.name === CARRIER_NAME;
      const carrier = {
        extends: false as never,
        plugins: [{ name: CARRIER_NAME, configureVitest }],
        test: { name: CARRIER_NAME, include: [] },
      };
      if (!process.env.VITEST || vetoIn({ env: process.env, argv: process.argv, globals: globalThis })) return;
      if (test?.projects?.length && !test.projects.some((project) => inherits(project) || isCarrier(project)))
        test.projects = [...test.projects, carrier];
    },
  };
}

function claimOf(vitest: Vitest, project: TestProject, options: PluginOptions): Claim {
  const rootFile = vitest.vite.config.configFile;
  const configFile = project.vite.config.configFile ?? rootFile;
  return { folder: slash(configFile === rootFile ? vitest.config.root : project.config.root), configFile, options };
}

/** Editors, `vitest list` and Nx configure Vitest just as a real run does. Only a real run goes on to call `start`. */
function interceptStart(vitest: Vitest): Claim[] {
  const claims: Claim[] = [];
  const { start } = vitest;
  const logger = loggerOf(vitest);
  vitest.start = async (...args) => {
    vitest.start = start;
    pending.delete(vitest);
    const started = performance.now();
    const found = await Promise.all(outermost(claims).map((claim) => assignmentFor(occasionOf(vitest, claim, logger))));
    const assignments = found.filter((assignment) => assignment !== undefined);
    if (vitest.config.watch) return watchAround(vitest, assignments, () => vitest.start(...args));
    for (const assignment of assignments) await generateOnce(assignment, started);
    return vitest.start(...args);
  };
  vitest.onClose(async () => {
    if (pending.get(vitest) !== claims) return;
    // On stderr, since a program may be reading the list of tests.
    const occasion = occasionOf(vitest, claims[0]!, { info: logger.warn, warn: logger.warn });
    await assignmentFor({ ...occasion, veto: 'Vitest was loaded, but started no test run' });
  });
  return claims;
}

/** A root's engine covers its projects, and two engines would race for the same test files. */
function outermost(claims: Claim[]): Claim[] {
  const sorted = claims.toSorted((a, b) => a.folder.length - b.folder.length);
  return sorted.filter((claim) => claim === sorted.find(({ folder }) => isWithin(folder, claim.folder)));
}

function occasionOf(vitest: Vitest, { folder, configFile, options }: Claim, logger: Occasion['logger']): Occasion {
  const isBenchmark = vitest.mode === 'benchmark' || Reflect.get(vitest.config, 'benchmarkOnly') === true;
  return {
    trigger: vitest.config.watch ? 'watch' : 'run',
    folder,
    mode: vitest.vite.config.mode,
    options: optionsFor(folder, configFile, options),
    logger,
    veto: isBenchmark ? 'this is a benchmark run' : undefined,
  };
}

/** The engine must load the config that Vitest did, if that is not the one that it would find. */
export function optionsFor(folder: string, configFile: string | undefined, options: PluginOptions): PluginOptions {
  const byDefault = VITE_CONFIGS.map((name) => posix.join(folder, name)).find((path) => existsSync(path));
  return configFile === byDefault ? options : { vitestConfig: configFile, ...options };
}

/** Saves count from the start. The backlog waits until the user's own tests have run. */
async function watchAround<T>(vitest: Vitest, assignments: Assignment[], firstRun: () => Promise<T>): Promise<T> {
  const watchers = assignments.map((assignment) => new Watcher(assignment, assignments.length === 1));
  for (const watcher of watchers) {
    watcher.follow(vitest.vite.watcher);
    vitest.onClose(() => watcher.close());
  }
  try {
    return await firstRun();
  } finally {
    void startInTurn(watchers);
  }
}

async function startInTurn(watchers: Watcher[]): Promise<void> {
  for (const watcher of watchers) await watcher.start();
}
