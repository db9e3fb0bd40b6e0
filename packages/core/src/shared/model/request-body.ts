import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions';
import type { Message } from './completion.ts';
import type { Endpoint } from './endpoint.ts';
import type { ResolvedModel } from './resolve-model.ts';

export type RequestBody = ChatCompletionCreateParamsNonStreaming;

/** Parameters that a request can do without if the server rejects them. */
export const OPTIONAL_PARAMETERS = [
  'max_tokens',
  'max_completion_tokens',
  'temperature',
  'reasoning_effort',
  'store',
] as const;

export type OptionalParameter = (typeof OPTIONAL_PARAMETERS)[number];

export function requestBody(
  model: Pick<ResolvedModel, 'name' | 'replyTokens' | 'temperature' | 'reasoningEffort'>,
  dialect: Endpoint['dialect'],
  messages: readonly Message[],
  rejected: ReadonlySet<OptionalParameter>,
): RequestBody {
  const body: RequestBody = {
    model: model.name,
    messages: [...messages],
    // Some gateways stream unless told not to.
    stream: false,
    temperature: model.temperature,
    reasoning_effort: model.reasoningEffort,
    store: dialect === 'openai' ? false : undefined,
  };
  // OpenAI's reasoning models reject max_tokens, whereas Ollama silently ignores max_completion_tokens.
  const caps: OptionalParameter[] =
    dialect === 'compatible' ? ['max_tokens', 'max_completion_tokens'] : ['max_completion_tokens', 'max_tokens'];
  const cap = caps.find((name) => !rejected.has(name));
  for (const name of rejected) delete body[name];
  return cap === undefined ? body : { ...body, [cap]: model.replyTokens };
}
