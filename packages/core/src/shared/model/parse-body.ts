import { z } from 'zod';
import type { TokenCount } from './completion.ts';

export interface Reply {
  kind: 'reply';
  text: string;
  /** `interrupted` is a stream that closed before it gave a reason. */
  ending: 'complete' | 'length' | 'interrupted' | 'refused';
  tokens: TokenCount | undefined;
}

export type ParsedBody = Reply | { kind: 'error'; error: unknown } | { kind: 'garbage' };

const textParts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((parts) => parts.map((part) => (part.type === 'text' ? part.text : '')).join(''));

const messageSchema = z.object({ content: z.union([z.string(), textParts]).nullish(), refusal: z.string().nullish() });

/** A whole completion, or one event of a stream. */
const chunkSchema = z.object({
  error: z.unknown().optional(),
  choices: z
    .array(
      z.object({
        message: messageSchema.nullish(),
        delta: messageSchema.nullish(),
        finish_reason: z.string().nullish(),
        error: z.unknown().optional(),
      }),
    )
    .nullish(),
  usage: z
    .object({ prompt_tokens: z.number().positive(), completion_tokens: z.number().nonnegative() })
    .optional()
    .catch(undefined),
});

/** A reply of the Responses API. Its reasoning items have no part of type `output_text`. */
const responseSchema = z.object({
  error: z.unknown().optional(),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
  output: z.array(
    z.object({ content: z.array(z.object({ type: z.string(), text: z.string().optional() })).nullish() }),
  ),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional().catch(undefined),
});

type Chunk = z.output<typeof chunkSchema>;

/** Reads the body of a 200, which gateways also use for errors, unrequested streams and web pages. */
export function parseBody(body: string): ParsedBody {
  const payload = body.trim().replace(/data:\s*\[DONE\]$/, '');
  const isStream = !payload.startsWith('{');
  const documents = isStream ? Array.from(payload.matchAll(/^data:(.*)$/gm), ([, data = '']) => data) : [payload];
  const chunks = documents.flatMap(parseChunk);
  const choices = chunks.flatMap((chunk) => chunk.choices?.slice(0, 1) ?? []);

  const error = [...chunks, ...choices].find((part) => part.error)?.error;
  if (error) return { kind: 'error', error };
  const messages = choices.flatMap((choice) => choice.message ?? choice.delta ?? []);
  const finishReason = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  if (messages.length === 0 && !finishReason) return { kind: 'garbage' };

  const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
  return {
    kind: 'reply',
    text: withoutThinking(messages.map((message) => message.content ?? '').join('')),
    ending: messages.some((message) => message.refusal) ? 'refused' : endingOf(finishReason, isStream),
    tokens: usage && { promptTokens: usage.prompt_tokens, replyTokens: usage.completion_tokens },
  };
}

function parseChunk(json: string): Chunk[] {
  try {
    const document: unknown = JSON.parse(json);
    const response = responseSchema.safeParse(document).data;
    return [response ? asChunk(response) : chunkSchema.parse(document)];
  } catch {
    return [];
  }
}

function asChunk({ error, status, incomplete_details, output, usage }: z.output<typeof responseSchema>): Chunk {
  const parts = output.flatMap(({ content }) => content ?? []);
  const message = {
    content: parts.map(({ type, text }) => (type === 'output_text' ? text : '')).join(''),
    refusal: parts.find(({ type }) => type === 'refusal')?.type,
  };
  const early = incomplete_details?.reason === 'content_filter' ? 'content_filter' : 'length';
  return {
    error,
    choices: [{ message, finish_reason: status === 'incomplete' ? early : 'stop' }],
    usage: usage && { prompt_tokens: usage.input_tokens, completion_tokens: usage.output_tokens },
  };
}

function endingOf(finishReason: string | null | undefined, isStream: boolean): Reply['ending'] {
  if (finishReason === 'length') return 'length';
  if (finishReason === 'content_filter') return 'refused';
  return finishReason === 'error' || (isStream && !finishReason) ? 'interrupted' : 'complete';
}

function withoutThinking(content: string): string {
  const tagged = /^\s*<think>[^]*?(<\/think>|$)/;
  // Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
  const closedOnly = /^(?:(?!<think>)[^])*?\n<\/think>\n/;
  return content.replace(tagged.test(content) ? tagged : closedOnly, '').trim();
}
