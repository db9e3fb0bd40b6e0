import type { ModelClient } from '../../../shared/model/client.ts';
import type { Message } from '../../../shared/model/completion.ts';
import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';
import type { FileEntry } from '../../model/ledger.ts';

/** A reply, or why there is none. */
export type Answer = { text: string; isCutOff: boolean } | { reason: string };

/** Builds the fullest prompt that fits in a number of tokens. */
export type Prompter = (budget: number) => Message[] | undefined;

export interface Asker {
  ask(subject: string, prompter: Prompter, attempt: number, entry: FileEntry, signal: AbortSignal): Promise<Answer>;
}

const TOO_LONG = { reason: 'Its prompt does not fit. Raise model.contextTokens, if the server allows.' };

export function clientAsker(client: ModelClient): Asker {
  return {
    async ask(_subject, prompter, attempt, entry, signal) {
      for (let prompt = prompter(client.promptBudget); prompt;) {
        // A model that repeats its mistake gets the same prompt again, and must not get the cached reply.
        const outcome = await client.complete(prompt, { signal, sample: attempt });
        switch (outcome.kind) {
          case 'text':
          case 'cut-off':
            return { text: outcome.text, isCutOff: outcome.kind === 'cut-off' };
          case 'overflow':
            prompt = prompter(Math.min(outcome.promptBudget, estimateTokens(prompt) - 1));
            break;
          case 'unusable':
            entry.isCutShort ||= outcome.reason === 'failed' || outcome.reason === 'garbage';
            return { reason: `The server gave nothing usable (${outcome.detail}).` };
          case 'token-cap':
            entry.isCutShort = entry.isCapped = true;
            return { reason: 'The token cap was reached.' };
          case 'stopped':
            entry.isCutShort = true;
            return { reason: 'Model work had stopped.' };
        }
      }
      return TOO_LONG;
    },
  };
}

/** Notes each prompt, and sends none. */
export function showingAsker(budget: number): Asker {
  return {
    async ask(subject, prompter, _attempt, entry) {
      const messages = prompter(budget);
      if (messages) entry.prompts.push({ subject, messages, tokens: estimateTokens(messages) });
      return messages ? { reason: 'Its prompt was only shown.' } : TOO_LONG;
    },
  };
}
