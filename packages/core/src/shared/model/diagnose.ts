import { z } from 'zod';
import { OPTIONAL_PARAMETERS, type OptionalParameter, type RequestBody } from './request-body.ts';

export type FatalProblem =
  'key' | 'quota' | 'model' | 'address' | 'redirect' | 'unreachable' | 'certificate' | 'no-allowance';

export type PassingProblem = 'rate-limit' | 'busy' | 'glitch';

export type Diagnosis = { detail: string } & (
  | { kind: 'fatal'; problem: FatalProblem }
  | { kind: 'passing'; problem: PassingProblem; retryAfterMs?: number }
  | { kind: 'parameter'; name: OptionalParameter }
  /** The model speaks only the Responses API. */
  | { kind: 'other-api' }
  /** Reasoning used up the reply's tokens. */
  | { kind: 'output-limit' }
  | { kind: 'overflow'; contextTokens: number | undefined }
  | { kind: 'refused' | 'failed' | 'garbage' | 'timeout' }
);

const optionalText = z.string().optional().catch(undefined);

const errorSchema = z.object({
  message: optionalText,
  type: optionalText,
  param: optionalText,
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  n_ctx: z.int().positive().optional().catch(undefined),
});

const BILLING = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded|credit balance is too low/;
const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|pass a valid API key/i;
const NO_ALLOWANCE = /\blimit: 0\b(?!\.\d)/;
const OUTPUT_LIMIT = /output limit was reached/i;
const NOT_FOR_CHAT =
  /\bv1\/responses\b|not a chat model|unsupported_api_for_model|chatCompletion operation does not work/;
const BAD_CERTIFICATE = /CERT|^UNABLE_TO_(VERIFY|GET_ISSUER)/;
const OVERFLOW = /context[ _](length|size|window)|prompt is too long|request too large|maximum model length/i;
const FILTERED = /content_filter|content_policy|moderation|flagged/i;
const UNKNOWN_MODEL =
  /model_not_found|DeploymentNotFound|\bmodel\b.*(not found|not exist)|(invalid|unknown|not a valid) model/i;
const DROPPED_CONNECTION = new Set(['ECONNRESET', 'EPIPE', 'EAI_AGAIN', 'UND_ERR_SOCKET']);

/** Decides what an error body means. `httpStatus` is 200 for an error inside a successful response. */
export function diagnoseServerError(httpStatus: number, body: unknown, headers: Headers, sent: RequestBody): Diagnosis {
  // Gemini wraps its error in a list.
  const error = errorSchema.safeParse(Array.isArray(body) ? body[0]?.error : body).data ?? {};
  const message = error.message ?? (typeof body === 'string' ? body : (JSON.stringify(body) ?? ''));
  const status = httpStatus === 200 && typeof error.code === 'number' ? error.code : httpStatus;
  const detail = `${status} ${message}`;
  const clues = `${error.type} ${error.code} ${message}`;
  const retryAfterMs = retryAfter(headers);

  if (status >= 300 && status < 400) {
    return { kind: 'fatal', problem: 'redirect', detail: `${status} to ${headers.get('location')}` };
  }
  if (BILLING.test(clues) || (status === 402 && retryAfterMs === undefined)) {
    return { kind: 'fatal', problem: 'quota', detail };
  }
  if (status === 429 && NO_ALLOWANCE.test(message)) return { kind: 'fatal', problem: 'no-allowance', detail };
  if (BAD_KEY.test(clues)) return { kind: 'fatal', problem: 'key', detail };
  if (status === 400 && OUTPUT_LIMIT.test(message)) return { kind: 'output-limit', detail };
  if ('messages' in sent && NOT_FOR_CHAT.test(clues)) return { kind: 'other-api', detail };
  // Ahead of the status checks: overflow comes as 400, 429 or 500, and may name max_tokens.
  if (status === 413 || OVERFLOW.test(clues)) {
    const stated = /maximum context length is (\d+)/.exec(message)?.[1];
    return { kind: 'overflow', contextTokens: stated ? Number(stated) : error.n_ctx, detail };
  }
  if (status === 429 || status === 402) return { kind: 'passing', problem: 'rate-limit', retryAfterMs, detail };
  if (FILTERED.test(clues)) return { kind: 'refused', detail };
  if (status === 400 || status === 422) {
    const name = rejectedParameter(error.param ?? message, sent);
    if (name) return { kind: 'parameter', name, detail };
  }
  if (UNKNOWN_MODEL.test(clues)) return { kind: 'fatal', problem: 'model', detail };
  if (status === 401 || status === 403) return { kind: 'fatal', problem: 'key', detail };
  if (status === 404 || status === 405 || status === 410) return { kind: 'fatal', problem: 'address', detail };
  if (status === 503) return { kind: 'passing', problem: 'busy', retryAfterMs, detail };
  if (status === 408 || status === 409 || status >= 500) {
    return { kind: 'passing', problem: 'glitch', retryAfterMs, detail };
  }
  return { kind: 'failed', detail };
}

export function diagnoseNetworkError(code: string | undefined, detail: string): Diagnosis {
  if (BAD_CERTIFICATE.test(code ?? '')) return { kind: 'fatal', problem: 'certificate', detail };
  return code !== undefined && DROPPED_CONNECTION.has(code)
    ? { kind: 'passing', problem: 'glitch', detail }
    : { kind: 'fatal', problem: 'unreachable', detail };
}

function rejectedParameter(complaint: string, sent: RequestBody): OptionalParameter | undefined {
  // Ollama complains about reasoning_effort in its own terms.
  const words = complaint.replace('support thinking', 'reasoning_effort').split(/\W+/);
  return OPTIONAL_PARAMETERS.find((name) => Reflect.get(sent, name) !== undefined && words.includes(name));
}

function retryAfter(headers: Headers): number | undefined {
  const secondsOrDate = headers.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    Number.parseFloat(secondsOrDate) * 1000,
    Date.parse(secondsOrDate) - Date.now(),
  ];
  return readings.find((milliseconds) => milliseconds >= 0);
}
