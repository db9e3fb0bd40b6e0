import OpenAI, { APIError } from 'openai';
import { Agent, EnvHttpProxyAgent, fetch } from 'undici';
import { messageOf, TestwrightError } from '../errors.ts';
import type { Endpoint } from './endpoint.ts';
import type { RequestBody } from './request-body.ts';
import type { ResolvedModel } from './resolve-model.ts';

export type Exchange =
  | { kind: 'body'; text: string }
  | { kind: 'http-error'; status: number; error: unknown; headers: Headers }
  | { kind: 'network-error'; code: string | undefined; message: string }
  | { kind: 'timeout' };

/** Sends one request, once. Rejects only when `signal` aborts. */
export type Transport = (body: RequestBody, signal: AbortSignal) => Promise<Exchange>;

class Sdk extends OpenAI {
  /** The SDK keeps only a body's `error` field, but some servers explain themselves at the top level. */
  protected override makeStatusError(
    status: number,
    body: { error?: unknown } | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, { error: body?.error ?? body ?? text }, text, headers);
  }
}

export function createTransport(model: ResolvedModel, endpoint: Endpoint): Transport {
  const timeoutMs = Math.ceil(model.timeoutSeconds * 1000);
  // Left alone, undici gives up on any reply after five minutes.
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = endpoint.isLoopback
    ? new Agent(patient)
    : new EnvHttpProxyAgent({ ...patient, httpProxy: proxyIn('http_proxy'), httpsProxy: proxyIn('https_proxy') });
  const sdk = new Sdk({
    baseURL: endpoint.url,
    apiKey: 'unused',
    defaultQuery: { 'api-version': model.azureApiVersion },
    maxRetries: 0,
    timeout: timeoutMs,
    logLevel: 'off',
    // The SDK's headers are replaced whole, as it fills them from OPENAI_* variables meant for another host.
    // A redirect would take the code, and an api-key header, to a host that the user never chose.
    fetch: (url, init) =>
      fetch(String(url), {
        method: init?.method,
        body: init?.body as string,
        signal: init?.signal,
        headers: headersFor(model, endpoint),
        redirect: 'manual',
        dispatcher,
      }) as Promise<Response>,
  });

  return async (body, signal) => {
    // The SDK's own timeout ends once the headers arrive, so it misses a stalled body.
    const deadline = AbortSignal.timeout(timeoutMs);
    try {
      const options = { signal: AbortSignal.any([signal, deadline]) };
      const request =
        'messages' in body ? sdk.chat.completions.create(body, options) : sdk.responses.create(body, options);
      return { kind: 'body', text: await (await request.asResponse()).text() };
    } catch (error) {
      signal.throwIfAborted();
      return deadline.aborted ? { kind: 'timeout' } : failedExchange(error);
    }
  };
}

/** As curl does, takes an address with no scheme for an HTTP proxy. It may hold a password, so it is never quoted. */
function proxyIn(variable: string): string | undefined {
  const name = process.env[variable] === undefined ? variable.toUpperCase() : variable;
  const value = process.env[name];
  if (!value) return undefined;
  const address = value.includes('://') ? value : `http://${value}`;
  if (/^(https?|socks5?):/i.test(address) && URL.canParse(address)) return address;
  throw new TestwrightError('BAD_CONFIG', `${name} is not the address of a proxy. Write it as http://HOST:PORT.`);
}

function headersFor({ credential }: ResolvedModel, { dialect }: Endpoint): Record<string, string> {
  const headers = { accept: 'application/json', 'content-type': 'application/json', 'user-agent': 'testwright' };
  if (credential.kind !== 'key') return headers;
  return dialect === 'azure-dated'
    ? { ...headers, 'api-key': credential.reveal() }
    : { ...headers, authorization: `Bearer ${credential.reveal()}` };
}

function failedExchange(error: unknown): Exchange {
  if (error instanceof APIError && error.status !== undefined) {
    return { kind: 'http-error', status: error.status, error: error.error, headers: error.headers };
  }
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const { code } = cause as NodeJS.ErrnoException;
  // Failing on both IPv4 and IPv6 gives an AggregateError, whose message is empty.
  return { kind: 'network-error', code, message: messageOf(cause) || String(code) };
}
