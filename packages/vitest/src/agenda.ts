/** An editor's save can be several events, and "save all" several files. */
export const DEBOUNCE_MS = 25;
/** A save cancels a review and so costs it its workers. Someone who saves as they type should find them warm. */
export const REVIEW_DELAY_MS = 500;

/** Works on saved files or, with none, reviews the project. It never rejects, and says whether a review may follow. */
export type Pass = (saved: string[] | undefined, signal: AbortSignal) => Promise<boolean>;

/** Decides what a watch process works on next: one pass at a time, and saves before all else. */
export class Agenda {
  readonly #pass: Pass;
  readonly #saved = new Set<string>();
  #running: { controller: AbortController; saved: string[] | undefined } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #needsReview = true;
  #state: 'new' | 'open' | 'closed' = 'new';
  #onIdle: (() => void)[] = [];

  constructor(pass: Pass) {
    this.#pass = pass;
  }

  /** Allows reviews. Resolves when nothing is left to do. */
  open(): Promise<void> {
    if (this.#state === 'closed') return Promise.resolve();
    this.#state = 'open';
    const idle = new Promise<void>((resolve) => this.#onIdle.push(resolve));
    if (!this.#timer) this.#next();
    return idle;
  }

  save(path: string): void {
    this.#saved.add(path);
    this.#interrupt();
    this.#nextAfter(DEBOUNCE_MS);
  }

  /** Something changed that may bear on any file. */
  review(): void {
    this.#needsReview = true;
    if (!this.#timer) this.#nextAfter(REVIEW_DELAY_MS);
  }

  close(): void {
    this.#state = 'closed';
    this.#interrupt();
    clearTimeout(this.#timer);
    this.#rest();
  }

  #interrupt(): void {
    if (!this.#running) return;
    for (const path of this.#running.saved ?? []) this.#saved.add(path);
    this.#running.controller.abort();
    this.#running = undefined;
  }

  #nextAfter(ms: number): void {
    clearTimeout(this.#timer);
    if (this.#state !== 'closed') this.#timer = setTimeout(() => this.#next(), ms);
  }

  #next(): void {
    this.#timer = undefined;
    if (this.#running) return;
    const saved = this.#saved.size > 0 ? [...this.#saved] : undefined;
    if (!saved && !(this.#needsReview && this.#state === 'open')) return this.#rest();
    this.#saved.clear();
    if (!saved) this.#needsReview = false;
    const running = (this.#running = { controller: new AbortController(), saved });
    void this.#pass(saved, running.controller.signal).then((mayReview) => {
      if (this.#running !== running) return;
      this.#running = undefined;
      if (saved) this.#needsReview = mayReview;
      this.#nextAfter(this.#needsReview ? REVIEW_DELAY_MS : 0);
    });
  }

  #rest(): void {
    for (const resolve of this.#onIdle.splice(0)) resolve();
  }
}
