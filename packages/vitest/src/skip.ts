import { INNER_RUN_VARIABLE } from '@testwright/core/client';
import type { PluginSettings } from '@testwright/core/config';

export type Trigger = PluginSettings['triggers'][number];

/** What a process shows of who started it. */
export interface HostProcess {
  env: NodeJS.ProcessEnv;
  argv: string[];
  globals: object;
}

const TOOLS: Record<string, (surroundings: HostProcess) => boolean> = {
  'Testwright itself': ({ env }) => INNER_RUN_VARIABLE in env,
  "Vitest's VS Code extension": ({ env }) => 'VITEST_VSCODE' in env,
  'a JetBrains IDE': ({ env, argv }) =>
    '_JETBRAINS_TEST_RUNNER_RUN_SCOPE_TYPE' in env || argv.some((argument) => argument.includes('vitest-intellij')),
  Wallaby: ({ env }) => 'WALLABY_PRODUCTION' in env,
  "Nx's graph creation": ({ globals }) => Boolean(Reflect.get(globals, 'NX_GRAPH_CREATION')),
  Storybook: ({ env }) => isSet(env.STORYBOOK) || isSet(env.VITEST_STORYBOOK),
  Stryker: ({ env }) => 'STRYKER_MUTATOR_WORKER' in env,
  'a running test': ({ env }) => 'VITEST_WORKER_ID' in env,
};

/** Why the plugin must stay idle whatever its settings say. */
export function vetoIn(surroundings: HostProcess): string | undefined {
  if (surroundings.env.TESTWRIGHT?.trim().toLowerCase() === 'off') return 'TESTWRIGHT is off';
  const tool = Object.keys(TOOLS).find((name) => TOOLS[name]!(surroundings));
  return tool && `${tool} loaded the config`;
}

/** Why the settings leave this run out. */
export function objectionTo(
  { trigger, mode }: { trigger: Trigger; mode: string },
  { triggers, modes, ci }: PluginSettings,
  env: NodeJS.ProcessEnv,
): string | undefined {
  if (!triggers.includes(trigger)) return `"${trigger}" is not among the "triggers"`;
  if (modes && !modes.includes(mode)) return `the mode "${mode}" is not among the "modes"`;
  // Jenkins, TeamCity and Azure Pipelines do not set CI.
  const isCi = [env.CI, env.JENKINS_URL, env.TEAMCITY_VERSION, env.TF_BUILD].some(isSet);
  return isCi && !ci ? 'this is CI, and "ci" is not set' : undefined;
}

function isSet(value: string | undefined): boolean {
  return !['', '0', 'false'].includes(value?.toLowerCase() ?? '');
}
