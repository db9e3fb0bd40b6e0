import type { Message } from './completion.ts';

/** Code runs at three to four bytes a token. Erring high is safer, as Ollama drops what overflows without a word. */
const BYTES_PER_TOKEN = 3;
const TEMPLATE_TOKENS_PER_MESSAGE = 8;

export function estimateTokens(prompt: string | readonly Message[]): number {
  if (typeof prompt === 'string') return Math.ceil(Buffer.byteLength(prompt) / BYTES_PER_TOKEN);
  return prompt.reduce((sum, { content }) => sum + estimateTokens(content) + TEMPLATE_TOKENS_PER_MESSAGE, 0);
}
