import { presets, TestwrightError } from '@testwright/core/client';
import { modelSchema, type ModelOptions } from '@testwright/core/config';
import { checkConnection, resolveModel } from '@testwright/core/model';
import type { CommonFlags } from '../options.ts';

export interface InitFlags extends CommonFlags {
  yes?: boolean;
  plugin: boolean;
  nx: boolean;
  agent?: boolean;
  provider?: string;
  baseUrl?: string;
  model?: string;
  apiKeyEnv?: string;
  check: boolean;
  dryRun?: boolean;
}

export interface Choices {
  plugin: boolean;
  nx: boolean;
  agent: boolean;
  model?: ModelOptions;
}

const FLAG_BY_SETTING: Record<string, string> = { baseUrl: '--base-url', name: '--model', apiKeyEnv: '--api-key-env' };

export function namesModel({ provider, baseUrl, model, apiKeyEnv }: InitFlags): boolean {
  return [provider, baseUrl, model, apiKeyEnv].some((value) => value !== undefined);
}

/** What the flags say about the model, over the provider's preset. */
export function givenModel({ provider, baseUrl, model: name, apiKeyEnv }: InitFlags): ModelOptions {
  const preset = presets.find(({ id }) => id === provider)?.options ?? {};
  // The provider's key is not for whichever other server the flags name.
  const isOtherServer = baseUrl !== undefined && preset.baseUrl !== undefined && baseUrl !== preset.baseUrl;
  const { apiKeyEnv: usualKey, baseUrl: usualUrl, ...tuning } = preset;
  const model = {
    baseUrl: baseUrl ?? usualUrl,
    name,
    apiKeyEnv: apiKeyEnv ?? (isOtherServer ? undefined : usualKey),
    ...tuning,
  };
  return Object.fromEntries(Object.entries(model).filter(([, value]) => value !== undefined));
}

/** The model that the flags name, which has answered a trial request unless `--no-check` was given. */
export async function modelFromFlags(flags: InitFlags, root: string): Promise<ModelOptions | undefined> {
  if (!namesModel(flags)) return undefined;
  const model = givenModel(flags);
  if (model.baseUrl === undefined) throw new TestwrightError('BAD_USAGE', "Give the server's address with --base-url.");
  if (model.name === undefined) throw new TestwrightError('BAD_USAGE', 'Name the model with --model.');
  const [issue] = modelSchema.safeParse(model).error?.issues ?? [];
  if (issue) throw new TestwrightError('BAD_USAGE', `${FLAG_BY_SETTING[String(issue.path[0])]}: ${issue.message}.`);
  const fault = flags.check ? await connectionFaultOf(model, root) : undefined;
  if (fault)
    throw new TestwrightError(
      'MODEL_UNUSABLE',
      `${fault}\nNothing was written. To keep these settings all the same, add --no-check.`,
    );
  return model;
}

export async function connectionFaultOf(model: ModelOptions, root: string): Promise<string | undefined> {
  const result = await checkConnection(resolveModel(model, root)!);
  return result.ok ? undefined : result.message;
}
