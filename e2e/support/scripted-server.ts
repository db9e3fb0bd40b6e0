import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface ReceivedRequest {
  /** The path and query. */
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** The text of all its messages. */
  prompt: string;
}

/** A string is a model's complete reply. A function takes over the response, to stall or drop it. */
export type Answer =
  string | { status?: number; headers?: Record<string, string>; body: unknown } | ((response: ServerResponse) => void);

/** Answers in order, of which the last repeats, or a function that answers each request. */
export type Script = readonly Answer[] | ((request: ReceivedRequest, index: number) => Answer | Promise<Answer>);

export interface ScriptedServer {
  origin: string;
  baseUrl: string;
  requests: ReceivedRequest[];
  close(): Promise<void>;
}

/** A chat completion that reports 10 prompt tokens and 5 reply tokens. */
export function completion(content: string | null, finishReason = 'stop'): { body: object } {
  return {
    body: {
      object: 'chat.completion',
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: finishReason }],
      usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 },
    },
  };
}

export function failure(status: number, error: object | string, headers?: Record<string, string>): Answer {
  return { status, headers, body: { error } };
}

/** An OpenAI-compatible server on loopback, closed when the current test ends. */
export async function scriptedServer(script: Script): Promise<ScriptedServer> {
  const server = await startScriptedServer(script);
  onTestFinished(server.close);
  return server;
}

/** The same server for use outside a test. The caller closes it. */
export async function startScriptedServer(script: Script): Promise<ScriptedServer> {
  const requests: ReceivedRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const json = await text(incoming).catch(() => undefined);
    if (json === undefined) return;
    const body = JSON.parse(json || '{}') as { messages?: { content: string }[] };
    const prompt = (body.messages ?? []).map(({ content }) => content).join('\n');
    const request = { url: incoming.url ?? '', headers: incoming.headers, body, prompt };
    const index = requests.push(request) - 1;
    send(
      response,
      typeof script === 'function' ? await script(request, index) : (script[index] ?? script.at(-1) ?? ''),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    baseUrl: `${origin}/v1`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function send(response: ServerResponse, answer: Answer): void {
  if (typeof answer === 'function') return answer(response);
  if (typeof answer === 'string') return send(response, completion(answer));
  const { status = 200, headers, body } = answer;
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}
