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
    return [chunkSchema.parse(JSON.parse(json))];
  } catch {
    return [];
  }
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
