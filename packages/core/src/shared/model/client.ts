import pLimit, { type LimitFunction } from 'p-limit';
import { TestwrightError } from '../errors.ts';
import { inTurn } from '../turns.ts';
import type { Completion, Message, TokenUsage } from './completion.ts';
import { redact } from './credential.ts';
import { endpointOf, type Endpoint } from './endpoint.ts';
import { estimateTokens } from './estimate-tokens.ts';
import { explainStop, explainUnsetKey, type StopReason } from './explain-stop.ts';
import type { Reply } from './parse-body.ts';
import { cacheSlot, type CacheSlot } from './reply-cache.ts';
import { Requester, type RequestFailure, type RetryOptions } from './requester.ts';
import type { ResolvedModel } from './resolve-model.ts';
import { TokenMeter } from './token-meter.ts';

export interface CompleteOptions {
  signal?: AbortSignal;
  /** Another number draws another reply to the same prompt, cached on its own. */
  sample?: number;
}

/** One client serves one run or watch process: the token cap and a stop last as long as it does. */
export interface ModelClient {
  /** Rejects only when `signal` aborts. */
  complete(messages: readonly Message[], options?: CompleteOptions): Promise<Completion>;
  /** The largest prompt that fits, by `estimateTokens`. It shrinks if the server reveals a smaller window. */
  readonly promptBudget: number;
  readonly usage: TokenUsage;
  readonly stopped: TestwrightError | undefined;
}

export interface ClientOptions extends RetryOptions {
  /** Where replies are kept. Without it, nothing is cached. */
  cacheFolder?: string;
}

/** One failure may be the prompt's fault. This many in a row are the server's. */
const FAILURES_BEFORE_STOP = 3;

/** How much of a prompt to keep when it overflowed although it seemed to fit. */
const OVERFLOW_SHRINK = 0.75;

export function createModelClient(model: ResolvedModel, options: ClientOptions = {}): ModelClient {
  return new Client(model, options);
}

class Client implements ModelClient {
  stopped: TestwrightError | undefined;
  readonly #model: ResolvedModel;
  readonly #endpoint: Endpoint;
  readonly #cacheFolder: string | undefined;
  readonly #requester: Requester;
  readonly #meter: TokenMeter;
  readonly #limit: LimitFunction;
  readonly #stopper = new AbortController();
  #contextTokens: number;
  #replyTokens: number;
  #cachedReplies = 0;
  #failuresInARow = 0;
  #hasAnswered = false;

  constructor(model: ResolvedModel, options: ClientOptions) {
    this.#model = model;
    this.#endpoint = endpointOf(model);
    this.#cacheFolder = options.cacheFolder;
    this.#requester = new Requester(model, this.#endpoint, options);
    this.#meter = new TokenMeter(model.maxTokensPerRun);
    this.#limit = pLimit(model.concurrency ?? (this.#endpoint.isLoopback ? 1 : 4));
    this.#contextTokens = model.contextTokens;
    this.#replyTokens = model.replyTokens;
  }

  get promptBudget(): number {
    return this.#contextTokens - this.#replyTokens;
  }

  get usage(): TokenUsage {
    return { requests: this.#requester.requests, cachedReplies: this.#cachedReplies, ...this.#meter.spent };
  }

  async complete(messages: readonly Message[], { signal, sample = 0 }: CompleteOptions = {}): Promise<Completion> {
    const prompt = messages.map(({ role, content }) => ({ role, content: redact(content, this.#model.credential) }));
    const interrupt = AbortSignal.any(signal ? [signal, this.#stopper.signal] : [this.#stopper.signal]);
    try {
      const answer = (): Promise<Completion> => this.#answer(prompt, this.#cacheSlot(prompt, sample), interrupt);
      const server = new URL(this.#model.baseUrl).origin;
      return await this.#limit(() => inTurn({ kind: 'model', server, capacity: this.#limit.concurrency }, answer));
    } catch (error) {
      signal?.throwIfAborted();
      if (this.stopped) return { kind: 'stopped', error: this.stopped };
      throw error;
    }
  }

  #cacheSlot(prompt: Message[], sample: number): CacheSlot | undefined {
    if (this.#cacheFolder === undefined) return undefined;
    const { name, temperature, reasoningEffort, replyTokens } = this.#model;
    const request = { url: this.#endpoint.url, name, temperature, reasoningEffort, replyTokens, prompt, sample };
    return cacheSlot(this.#cacheFolder, request);
  }

  async #answer(prompt: Message[], slot: CacheSlot | undefined, signal: AbortSignal): Promise<Completion> {
    signal.throwIfAborted();
    const remembered = await slot?.read();
    if (remembered) {
      this.#cachedReplies += 1;
      return { ...remembered, cached: true };
    }

    const { credential } = this.#model;
    if (credential.kind === 'unset') return this.#stop(explainUnsetKey(credential.variable, this.#model));
    const promptTokens = estimateTokens(prompt);
    if (promptTokens > this.promptBudget) return { kind: 'overflow', promptBudget: this.promptBudget };

    const outcome = await this.#meter.withReserved(promptTokens + this.#replyTokens, async () => {
      const result = await this.#requester.ask(prompt, this.#replyTokens, signal);
      return result.kind === 'reply' ? this.#accept(result, promptTokens, slot) : this.#fail(result, promptTokens);
    });
    return outcome ?? { kind: 'token-cap' };
  }

  async #accept(
    { text, ending, tokens }: Reply,
    promptTokens: number,
    slot: CacheSlot | undefined,
  ): Promise<Completion> {
    this.#hasAnswered = true;
    this.#failuresInARow = 0;
    this.#meter.record(tokens ?? { promptTokens, replyTokens: estimateTokens(text) });
    if (ending === 'refused') return { kind: 'unusable', reason: 'refused', detail: 'the model declined to answer' };
    if (ending === 'interrupted') return { kind: 'cut-off', text, cached: false };
    if (ending === 'complete' && text === '') return { kind: 'unusable', reason: 'empty', detail: 'an empty reply' };
    const kind = ending === 'length' ? 'cut-off' : 'text';
    await slot?.write({ kind, text });
    return { kind, text, cached: false };
  }

  #fail(failure: RequestFailure, promptTokens: number): Completion {
    const { detail } = failure;
    const stop = (reason: StopReason): Completion => this.#stop(explainStop(reason, detail, this.#model));
    if (failure.kind === 'overflow') return this.#overflow(failure.contextTokens, promptTokens);
    if (failure.kind === 'refused') return { kind: 'unusable', reason: 'refused', detail };
    if (failure.kind === 'fatal') return stop(failure.problem);
    if (failure.kind === 'passing' && failure.problem === 'rate-limit') return stop('rate-limit');
    if (failure.kind === 'passing' && failure.problem === 'busy') return stop('failing');
    if (failure.kind === 'timeout' && !this.#hasAnswered) return stop('timeout');

    this.#failuresInARow += 1;
    if (this.#failuresInARow >= FAILURES_BEFORE_STOP) return stop(failure.kind === 'timeout' ? 'timeout' : 'failing');
    return { kind: 'unusable', reason: failure.kind === 'garbage' ? 'garbage' : 'failed', detail };
  }

  #overflow(serverWindow: number | undefined, promptTokens: number): Completion {
    if (serverWindow !== undefined && serverWindow < this.#contextTokens) {
      this.#contextTokens = serverWindow;
      this.#replyTokens = Math.min(this.#replyTokens, Math.floor(serverWindow / 2));
    }
    const seemedToFit = promptTokens <= this.promptBudget;
    return {
      kind: 'overflow',
      promptBudget: seemedToFit ? Math.floor(promptTokens * OVERFLOW_SHRINK) : this.promptBudget,
    };
  }

  #stop(message: string): Completion {
    this.stopped ??= new TestwrightError('MODEL_UNUSABLE', message);
    this.#stopper.abort(this.stopped);
    return { kind: 'stopped', error: this.stopped };
  }
}
