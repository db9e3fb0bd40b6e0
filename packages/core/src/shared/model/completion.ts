import type { TestwrightError } from '../errors.ts';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export type Completion =
  | { kind: 'text'; text: string; cached: boolean }
  /** The reply ended early. `text` is what arrived, and is empty if reasoning used up the budget. */
  | { kind: 'cut-off'; text: string; cached: boolean }
  /** Nothing came of this prompt, but the next may work. */
  | { kind: 'unusable'; reason: 'empty' | 'garbage' | 'refused' | 'failed'; detail: string }
  /** Try again with a prompt for which `estimateTokens` gives at most `promptBudget`. */
  | { kind: 'overflow'; promptBudget: number }
  /** The run's remaining tokens do not cover this prompt and a full reply. */
  | { kind: 'token-cap' }
  /** Every later call gives this same outcome. */
  | { kind: 'stopped'; error: TestwrightError };

export interface TokenCount {
  promptTokens: number;
  replyTokens: number;
}

export interface TokenUsage extends TokenCount {
  /** Requests sent, retries included. */
  requests: number;
  cachedReplies: number;
}
