import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions';
import type { ResponseCreateParamsNonStreaming } from 'openai/resources/responses/responses';
import type { Message } from './completion.ts';
import type { Endpoint } from './endpoint.ts';
import type { ResolvedModel } from './resolve-model.ts';

export type RequestBody = ChatCompletionCreateParamsNonStreaming | ResponseCreateParamsNonStreaming;

/** Parameters that a request can do without if the server rejects them. */
export const OPTIONAL_PARAMETERS = [
  'max_tokens',
  'max_completion_tokens',
  'max_output_tokens',
  'temperature',
  'reasoning_effort',
  'reasoning',
  'store',
] as const;

export type OptionalParameter = (typeof OPTIONAL_PARAMETERS)[number];

type Sampling = Pick<ResolvedModel, 'name' | 'replyTokens' | 'temperature' | 'reasoningEffort'>;

export function requestBody(
  model: Sampling,
  dialect: Endpoint['dialect'],
  messages: readonly Message[],
  rejected: ReadonlySet<OptionalParameter>,
): RequestBody {
  const body: ChatCompletionCreateParamsNonStreaming = {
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
  return without(rejected, cap === undefined ? body : { ...body, [cap]: model.replyTokens });
}

/** The same request for the Responses API, which keeps what it is sent unless told not to. */
export function responsesBody(
  model: Sampling,
  messages: readonly Message[],
  rejected: ReadonlySet<OptionalParameter>,
): RequestBody {
  return without(rejected, {
    model: model.name,
    input: [...messages],
    stream: false,
    temperature: model.temperature,
    reasoning: model.reasoningEffort && { effort: model.reasoningEffort },
    max_output_tokens: model.replyTokens,
    store: false,
  });
}

function without(rejected: ReadonlySet<OptionalParameter>, body: RequestBody): RequestBody {
  for (const name of rejected) Reflect.deleteProperty(body, name);
  return body;
}
