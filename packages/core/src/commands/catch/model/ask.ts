import type { ModelClient } from '../../../shared/model/client.ts';
import type { Message } from '../../../shared/model/completion.ts';
import { estimateTokens } from '../../../shared/model/estimate-tokens.ts';

const KEPT_ON_OVERFLOW = 0.7;
const MAX_OVERFLOWS = 2;

/** The model's reply, or nothing if it gave none. */
export async function ask(client: ModelClient, prompt: Message[]): Promise<string | undefined> {
  const outcome = await client.complete(prompt);
  return 'text' in outcome ? outcome.text : undefined;
}

/** Asks with as much as fits. `promptWith` is given a function that cuts down its long parts. */
export async function askWithin(
  client: ModelClient,
  promptWith: (cut: (text: string) => string) => Message[],
): Promise<string | undefined> {
  let [share, overflows] = [1, 0];
  const cut = (text: string): string => text.slice(0, Math.floor(text.length * share));
  for (;;) {
    while (share > 0.001 && estimateTokens(promptWith(cut)) > client.promptBudget) share *= KEPT_ON_OVERFLOW;
    const outcome = await client.complete(promptWith(cut));
    if (outcome.kind !== 'overflow' || overflows++ === MAX_OVERFLOWS)
      return 'text' in outcome ? outcome.text : undefined;
    share *= KEPT_ON_OVERFLOW;
  }
}
