import { modelSettingsOf } from '../../shared/config/model-schema.ts';
import { TestwrightError } from '../../shared/errors.ts';
import { createModelClient } from '../../shared/model/client.ts';
import type { Message } from '../../shared/model/completion.ts';

export interface LocalModelOptions {
  baseUrl: string;
  name: string;
  contextTokens: number;
}

/** Sends the next line of a conversation, and gives the model's answer. */
export type Chat = (line: string, signal?: AbortSignal) => Promise<string>;

/** A conversation that forgets its oldest turns as the context window fills. */
export function startChat(options: LocalModelOptions): Chat {
  const settings = modelSettingsOf({ ...options, maxTokensPerRun: Number.MAX_SAFE_INTEGER }, 'local');
  const client = createModelClient({ ...settings, ...options, credential: { kind: 'none' } });
  let history: Message[] = [];

  return async (line, signal) => {
    for (let kept = history; ; kept = kept.slice(2)) {
      const messages: Message[] = [...kept, { role: 'user', content: line }];
      const outcome = await client.complete(messages, { signal });
      if (outcome.kind === 'text' || outcome.kind === 'cut-off') {
        history = [...messages, { role: 'assistant', content: outcome.text }];
        return outcome.text;
      }
      if (outcome.kind === 'stopped') throw outcome.error;
      if (outcome.kind === 'unusable') return `(No answer: ${outcome.detail}.)`;
      if (kept.length === 0) {
        throw new TestwrightError('BAD_USAGE', 'That message does not fit the context window. Raise --context.');
      }
    }
  };
}
