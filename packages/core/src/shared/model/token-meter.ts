import type { TokenCount } from './completion.ts';

/** Keeps a run under its token cap by setting aside each request's worst case before it is sent. */
export class TokenMeter {
  readonly spent: TokenCount = { promptTokens: 0, replyTokens: 0 };
  readonly #cap: number;
  readonly #inFlight = new Set<Promise<unknown>>();
  #reserved = 0;

  constructor(cap: number) {
    this.#cap = cap;
  }

  record({ promptTokens, replyTokens }: TokenCount): void {
    this.spent.promptTokens += promptTokens;
    this.spent.replyTokens += replyTokens;
  }

  /** Runs `request` if `tokens` fit under the cap, and otherwise gives `undefined`. */
  async withReserved<T>(tokens: number, request: () => Promise<T>): Promise<T | undefined> {
    while (this.spent.promptTokens + this.spent.replyTokens + this.#reserved + tokens > this.#cap) {
      if (this.#inFlight.size === 0) return undefined;
      // Replies are mostly shorter than their budget, so a request that ends may leave room.
      await Promise.race(this.#inFlight).catch(() => undefined);
    }
    this.#reserved += tokens;
    const result = request().finally(() => {
      this.#reserved -= tokens;
      this.#inFlight.delete(result);
    });
    this.#inFlight.add(result);
    return result;
  }
}
