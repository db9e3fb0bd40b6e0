import * as prompts from '@clack/prompts';
import { presets, TestwrightError } from '@testwright/core/client';
import { modelSchema, type ModelOptions } from '@testwright/core/config';
import { connectionFaultOf, givenModel, namesModel, type Choices, type InitFlags } from './choices.ts';

const NO_MODEL = 'none';

/** Asks about whatever the flags leave open. `offered` holds the steps that apply to this folder. */
export async function interview(
  flags: InitFlags,
  offered: Choices,
  hasConfig: boolean,
  root: string,
): Promise<Choices> {
  prompts.intro('Testwright');
  const plugin = offered.plugin && (await confirm('Write tests while `vitest` watches and when `vite build` runs?'));
  const nx = offered.nx && (await confirm('Give each Nx project a gen-tests target?'));
  const agent = offered.agent || (await confirm('Add a skill and an MCP server for coding agents?', false));
  const provider = namesModel(flags) ? flags.provider : hasConfig ? NO_MODEL : await askForProvider();
  const model = provider === NO_MODEL ? undefined : await askForModel({ ...flags, provider }, root);
  prompts.outro('Setting up.');
  return { plugin, nx, agent, model };
}

function askForProvider(): Promise<string> {
  const options = [
    { value: NO_MODEL, label: 'No model', hint: 'the embedded search alone; nothing leaves this machine' },
    ...presets.map(({ id, label, hint }) => ({ value: id, label, hint })),
    { value: 'other', label: 'Another OpenAI-compatible server' },
  ];
  return answerTo(prompts.select({ message: 'Should a model write the tests that search cannot?', options }));
}

async function askForModel(flags: InitFlags, root: string): Promise<ModelOptions> {
  const baseUrl = await askForSetting('baseUrl', "The server's address", givenModel(flags).baseUrl);
  const name = await askForSetting('name', 'The model', flags.model);
  const usualKey = givenModel({ ...flags, baseUrl }).apiKeyEnv;
  const apiKeyEnv = await askForSetting(
    'apiKeyEnv',
    'The environment variable that holds its key, if it needs one',
    usualKey,
  );
  const answered = { ...flags, baseUrl, model: name, apiKeyEnv };
  const model = givenModel(answered);
  if (apiKeyEnv === undefined) delete model.apiKeyEnv;
  if (!flags.check) return model;

  prompts.log.step('Trying the model...');
  const fault = await connectionFaultOf(model, root);
  if (fault === undefined) prompts.log.success('It answered.');
  else prompts.log.warn(fault);
  return fault === undefined || (await confirm('Keep these settings all the same?', false))
    ? model
    : askForModel(answered, root);
}

async function askForSetting(
  key: 'baseUrl' | 'name' | 'apiKeyEnv',
  message: string,
  initialValue?: string,
): Promise<string | undefined> {
  const validate = (text = ''): string | undefined => {
    if (text.trim() === '') return key === 'apiKeyEnv' ? undefined : 'This is needed.';
    const [issue] = modelSchema.safeParse({ [key]: text.trim() }).error?.issues ?? [];
    return issue && `It ${issue.message}.`;
  };
  return (await answerTo(prompts.text({ message, initialValue, validate }))).trim() || undefined;
}

function confirm(message: string, initialValue = true): Promise<boolean> {
  return answerTo(prompts.confirm({ message, initialValue }));
}

async function answerTo<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await question;
  if (prompts.isCancel(answer)) throw new TestwrightError('BAD_USAGE', 'Cancelled. Nothing was written.');
  return answer as Exclude<T, symbol>;
}
