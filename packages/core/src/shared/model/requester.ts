import { setTimeout as sleep } from 'node:timers/promises';
import { createBackoff } from './backoff.ts';
import type { Message } from './completion.ts';
import { redact } from './credential.ts';
import { diagnoseNetworkError, diagnoseServerError, type Diagnosis, type PassingProblem } from './diagnose.ts';
import type { Endpoint } from './endpoint.ts';
import { estimateTokens } from './estimate-tokens.ts';
import { parseBody, type Reply } from './parse-body.ts';
import { requestBody, responsesBody, type OptionalParameter, type RequestBody } from './request-body.ts';
import type { ResolvedModel } from './resolve-model.ts';
import { createTransport, type Transport } from './transport.ts';

/** A problem that trying again did not or would not solve. */
export type RequestFailure = Exclude<Diagnosis, { kind: 'parameter' | 'other-api' | 'output-limit' }>;

export interface Wait {
  problem: PassingProblem;
  milliseconds: number;
  detail: string;
}

export interface RetryOptions {
  /** Called before each pause, so that a long one can be shown. */
  onWait?: (wait: Wait) => void;
  /** The first pause when the server names none. It doubles from there. */
  firstWaitMs?: number;
}

const LONGEST_DETAIL = 300;

/** Gets one reply: waits out passing problems, and learns which API the model speaks and which parameters it rejects. */
export class Requester {
  requests = 0;
  readonly #model: ResolvedModel;
  readonly #dialect: Endpoint['dialect'];
  readonly #options: RetryOptions;
  readonly #transport: Transport;
  readonly #rejected = new Set<OptionalParameter>();
  /** Shared by all requests, since a limit that one of them meets binds the others too. */
  #resumeAt = 0;
  #usesResponses: boolean;

  constructor(model: ResolvedModel, endpoint: Endpoint, options: RetryOptions) {
    this.#model = model;
    this.#dialect = endpoint.dialect;
    this.#usesResponses = endpoint.isResponses ?? false;
    this.#options = options;
    this.#transport = createTransport(model, endpoint);
  }

  async ask(messages: readonly Message[], replyTokens: number, signal: AbortSignal): Promise<Reply | RequestFailure> {
    const backoff = createBackoff(this.#options.firstWaitMs ?? 1000);
    for (;;) {
      while (performance.now() < this.#resumeAt) await sleep(this.#resumeAt - performance.now(), undefined, { signal });
      signal.throwIfAborted();
      const model = { ...this.#model, replyTokens };
      const body = this.#usesResponses
        ? responsesBody(model, messages, this.#rejected)
        : requestBody(model, this.#dialect, messages, this.#rejected);
      const result = await this.#send(body, signal);
      if (result.kind === 'reply') return { ...result, text: redact(result.text, this.#model.credential) };
      if (result.kind === 'output-limit') {
        const tokens = { promptTokens: estimateTokens(messages), replyTokens };
        return { kind: 'reply', text: '', ending: 'length', tokens };
      }
      if (result.kind === 'other-api') {
        this.#usesResponses = true;
        continue;
      }
      if (result.kind === 'parameter') {
        this.#rejected.add(result.name);
        continue;
      }

      const detail = this.#presentable(result.detail);
      if (result.kind !== 'passing') return { ...result, detail };
      const milliseconds = backoff.next(result.problem, result.retryAfterMs);
      if (milliseconds === undefined) return { ...result, detail };
      this.#resumeAt = Math.max(this.#resumeAt, performance.now() + milliseconds);
      this.#options.onWait?.({ problem: result.problem, milliseconds, detail });
    }
  }

  async #send(body: RequestBody, signal: AbortSignal): Promise<Reply | Diagnosis> {
    this.requests += 1;
    const exchange = await this.#transport(body, signal);
    switch (exchange.kind) {
      case 'timeout':
        return { kind: 'timeout', detail: `no reply within ${this.#model.timeoutSeconds} s` };
      case 'network-error':
        return diagnoseNetworkError(exchange.code, exchange.message);
      case 'http-error':
        return diagnoseServerError(exchange.status, exchange.error, exchange.headers, body);
      case 'body': {
        const parsed = parseBody(exchange.text);
        if (parsed.kind === 'error') return diagnoseServerError(200, parsed.error, new Headers(), body);
        return parsed.kind === 'reply' ? parsed : { ...parsed, detail: `not a chat completion: ${exchange.text}` };
      }
    }
  }

  /** Servers echo keys in their errors. Redacting comes first, so that the cut cannot leave part of one. */
  #presentable(detail: string): string {
    return redact(detail, this.#model.credential)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, LONGEST_DETAIL);
  }
}
