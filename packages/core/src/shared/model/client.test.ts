import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  completion,
  failure,
  scriptedServer,
  type Answer,
  type Script,
} from '../../../../../e2e/support/scripted-server.ts';
import { checkConnection } from '../../client/model/check-connection.ts';
import type { ModelOptions } from '../config/model-schema.ts';
import { createModelClient, type ClientOptions } from './client.ts';
import type { Message } from './completion.ts';
import { diagnoseNetworkError } from './diagnose.ts';
import { explainStop } from './explain-stop.ts';
import { resolveModel } from './resolve-model.ts';

const KEY = 'sk-0123456789abcdef';
const prompt = (content = 'hello'): Message[] => [{ role: 'user', content }];
const OUTPUT_LIMIT = failure(400, { message: 'Could not finish: max_tokens or model output limit was reached.' });
const stall: Answer = () => {};

async function connect(script: Script, settings: ModelOptions = {}, options: ClientOptions = {}) {
  const server = await scriptedServer(script);
  const model = resolveModel({ baseUrl: server.origin, name: 'coder', ...settings }, import.meta.dirname, {})!;
  const waits: number[] = [];
  const client = createModelClient(model, {
    firstWaitMs: 0.1,
    onWait: ({ milliseconds }) => waits.push(milliseconds),
    ...options,
  });
  return { server, model, client, waits };
}

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'testwright-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const stoppedWith = (text: string) => ({
  kind: 'stopped',
  error: expect.objectContaining({ code: 'MODEL_UNUSABLE', message: expect.stringContaining(text) }),
});

afterEach(() => vi.unstubAllEnvs());

describe('requests', () => {
  test('a reply is returned and counted', async () => {
    const { server, client } = await connect(['code'], { apiKey: KEY, temperature: 0 });
    expect(await client.complete(prompt())).toEqual({ kind: 'text', text: 'code', cached: false });
    expect(client.usage).toEqual({ requests: 1, cachedReplies: 0, promptTokens: 10, replyTokens: 5 });
    expect(server.requests).toMatchObject([
      {
        url: '/v1/chat/completions',
        headers: { authorization: `Bearer ${KEY}`, accept: 'application/json' },
        body: { model: 'coder', messages: prompt(), stream: false, temperature: 0, max_tokens: 1024 },
      },
    ]);
  });

  test("Azure's dated API gets the deployment, the version and its own key header", async () => {
    const { server, client } = await connect(['code'], { apiKey: KEY, azureApiVersion: '2024-10-21' });
    await client.complete(prompt());
    expect(server.requests[0]).toMatchObject({
      url: '/openai/deployments/coder/chat/completions?api-version=2024-10-21',
      headers: { 'api-key': KEY },
    });
    expect(server.requests[0]?.headers).not.toHaveProperty('authorization');
  });

  test.each([
    ['max_tokens', { param: 'max_tokens', message: "Use 'max_completion_tokens'." }, { max_completion_tokens: 1024 }],
    ['temperature', { param: 'temperature', code: 'unsupported_value' }, { max_tokens: 1024 }],
    ['temperature', "'temperature' is not allowed", { max_tokens: 1024 }],
    ['reasoning_effort', { message: '"coder" does not support thinking' }, { temperature: 0 }],
  ])('a rejected %s is not sent again', async (name, error, kept) => {
    const settings = { temperature: 0, reasoningEffort: 'low' } as const;
    const { server, client } = await connect(({ body }) => (name in body ? failure(400, error) : 'code'), settings);
    await client.complete(prompt());
    expect(await client.complete(prompt())).toMatchObject({ text: 'code' });
    expect(server.requests).toMatchObject([{}, { body: kept }, { body: kept }]);
  });

  test.each([
    [undefined, 1],
    [3, 3],
  ])('concurrency %s allows %i at once on loopback', async (concurrency, expected) => {
    let inFlight = 0;
    let most = 0;
    const script = async () => {
      most = Math.max(most, ++inFlight);
      await vi.waitUntil(() => most >= expected, { interval: 5 });
      await sleep(10);
      inFlight -= 1;
      return 'code';
    };
    const { client } = await connect(script, { concurrency });
    await Promise.all([1, 2, 3, 4].map(() => client.complete(prompt())));
    expect(most).toBe(expected);
  });

  test.each([
    ['a request', stall],
    ['a wait', failure(429, 'slow down', { 'retry-after': '600' })],
  ])('aborting during %s rejects without stopping the client', async (_, answer) => {
    const caller = new AbortController();
    const { client } = await connect(() => {
      setTimeout(() => caller.abort(new Error('deadline')), 20);
      return answer;
    });
    await expect(client.complete(prompt(), { signal: caller.signal })).rejects.toThrow('deadline');
    expect(client.stopped).toBeUndefined();
  });
});

describe('the Responses API', () => {
  const response = (status: string): Answer => ({
    body: {
      status,
      error: null,
      incomplete_details: status === 'incomplete' ? { reason: 'max_output_tokens' } : null,
      output: [
        { type: 'reasoning', content: [{ type: 'reasoning_text', text: 'hmm' }] },
        { type: 'message', content: [{ type: 'output_text', text: 'code' }] },
      ],
      usage: { input_tokens: 7, output_tokens: 3 },
    },
  });

  test.each(['This model is only supported in v1/responses.', 'This is not a chat model.'])(
    'is spoken from then on once the server says "%s"',
    async (message) => {
      const script = [failure(404, { message }), response('completed'), response('incomplete')];
      const { server, client } = await connect(script, { reasoningEffort: 'xhigh' });
      expect(await client.complete(prompt())).toMatchObject({ kind: 'text', text: 'code' });
      expect(await client.complete(prompt())).toMatchObject({ kind: 'cut-off', text: 'code' });
      expect(client.usage).toMatchObject({ requests: 3, promptTokens: 14, replyTokens: 6 });
      expect(server.requests[2]).toMatchObject({
        url: '/v1/responses',
        body: { input: prompt(), max_output_tokens: 1024, reasoning: { effort: 'xhigh' }, store: false },
      });
    },
  );

  test('is spoken at once if the address names it', async () => {
    const { server, model } = await connect([response('completed')]);
    await createModelClient({ ...model, baseUrl: `${server.origin}/api/responses` }).complete(prompt());
    expect(server.requests).toMatchObject([{ url: '/api/responses' }]);
  });
});

describe('the key', () => {
  test('nothing meant for OpenAI is picked up from the environment', async () => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'ambient');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'Authorization: Bearer ambient\nX-Team: ambient');
    const { server, client } = await connect(['code']);
    expect(await client.complete(prompt())).toMatchObject({ text: 'code' });
    expect(JSON.stringify(server.requests)).not.toMatch(/ambient|authorization/);
  });

  test('a redirect is not followed', async () => {
    const other = await scriptedServer(['code']);
    const { client } = await connect([{ status: 307, headers: { location: other.baseUrl }, body: '' }], {
      apiKey: KEY,
    });
    expect(await client.complete(prompt())).toEqual(stoppedWith(`redirected the request (307 to ${other.baseUrl})`));
    expect(other.requests).toEqual([]);
  });

  test('stays out of prompts, replies, the cache and errors', async () => {
    const cacheFolder = temporaryFolder();
    const script = [`echo ${KEY}`, failure(401, { message: `Bad key ${KEY}` })];
    const { server, client } = await connect(script, { apiKey: KEY }, { cacheFolder });
    const outcomes = [await client.complete(prompt(`key = ${KEY}`)), await client.complete(prompt())];
    const cached = readdirSync(cacheFolder).map((file) => readFileSync(join(cacheFolder, file), 'utf8'));
    expect(server.requests[0]?.prompt).toBe('key = [redacted]');
    expect(cached).toEqual([expect.stringContaining('echo [redacted]')]);
    expect(outcomes[1]).toEqual(stoppedWith('(401 Bad key [redacted]). Check the key from model.apiKey.'));
    expect(inspect(outcomes, { depth: null })).not.toContain(KEY);
  });

  test('an unset variable stops the work before anything is sent', async () => {
    const { server, client } = await connect(['code'], { apiKeyEnv: 'MY_KEY' });
    expect(await client.complete(prompt())).toEqual(stoppedWith('Set MY_KEY'));
    expect(server.requests).toEqual([]);
  });
});

describe('stops', () => {
  test.each([
    ['a refused key', failure(401, { code: 'invalid_api_key' }), 'No key was sent'],
    ['a quota named by type', failure(429, { type: 'insufficient_quota', code: 'other' }), 'used up'],
    ['a quota named by code', failure(429, { code: 'project_spend_limit_exceeded' }), 'used up'],
    ['no credits', failure(402, { code: 402, message: 'Add credits' }), 'used up'],
    ['no credits inside a 200', failure(200, { code: 402, message: 'Add credits' }), 'used up'],
    ['no credit as a 400', failure(400, { message: 'Your credit balance is too low to access the API.' }), 'used up'],
    ['a bad key as a 400', { status: 400, body: [{ error: { message: 'API key not valid.' } }] }, 'refused access'],
    ['a limit of 0', failure(429, { message: 'Quota exceeded for metric: requests, limit: 0' }), 'no requests to'],
    ['an unknown model', failure(404, { message: "model 'coder' not found" }), 'has no model "coder"'],
    ['an unknown deployment', failure(404, { code: 'DeploymentNotFound' }), 'has no model "coder"'],
    ['a top-level error', { status: 404, body: { message: 'The model `coder` does not exist.' } }, 'has no model'],
    ['a wrong path', { status: 404, body: 'page not found' }, 'no chat endpoint'],
    ['a retired service', failure(410, 'temporarily unavailable'), 'no chat endpoint'],
    ['a daily limit', failure(429, 'slow down', { 'retry-after': '86400' }), 'too long to wait out'],
  ])('%s ends all work after one request', async (_, answer, message) => {
    const { server, client } = await connect([answer, 'code']);
    const outcomes = await Promise.all([client.complete(prompt()), client.complete(prompt())]);
    outcomes.push(await client.complete(prompt()));
    expect(outcomes).toEqual(Array(3).fill(stoppedWith(message)));
    expect(server.requests).toHaveLength(1);
  });

  test('a dead endpoint is not retried', async () => {
    const { server, client } = await connect([]);
    await server.close();
    expect(await client.complete(prompt())).toEqual(stoppedWith('cannot be reached (connect ECONNREFUSED'));
    expect(client.usage.requests).toBe(1);
  });

  test('a certificate that is not trusted comes with the way to trust it', () => {
    const diagnosis = diagnoseNetworkError('SELF_SIGNED_CERT_IN_CHAIN', 'self-signed');
    expect(diagnosis).toMatchObject({ kind: 'fatal', problem: 'certificate' });
    const model = resolveModel({ baseUrl: 'https://localhost', name: 'coder' }, import.meta.dirname, {})!;
    expect(explainStop('certificate', diagnosis.detail, model)).toContain('NODE_EXTRA_CA_CERTS');
  });

  test('a stop ends the requests in flight', async () => {
    const { client } = await connect([stall, failure(401, 'no')], { concurrency: 2 });
    const outcomes = await Promise.all([client.complete(prompt()), client.complete(prompt())]);
    expect(outcomes).toEqual(Array(2).fill(stoppedWith('refused access')));
  });

  test.each<[string, Answer]>([
    ['headers', stall],
    ['body', (response) => response.writeHead(200).write('{')],
  ])('a server that never sends its %s times out', async (_, answer) => {
    const { client } = await connect([answer], { timeoutSeconds: 0.05 });
    expect(await client.complete(prompt())).toEqual(stoppedWith('raise model.timeoutSeconds'));
  });

  test.each([
    ['busy', failure(503, 'no provider'), 7],
    ['broken', failure(500, 'crash'), 9],
    ['a web site', { body: '<html>' }, 3],
  ])('a server that stays %s is given up on', async (_, answer, requests) => {
    const { server, client } = await connect([answer]);
    const outcomes = await Promise.all([1, 2, 3, 4].map(() => client.complete(prompt())));
    expect(outcomes[3]).toEqual(stoppedWith('keeps failing'));
    expect(server.requests).toHaveLength(requests);
  });
});

describe('waiting', () => {
  test.each<[string, Answer, number]>([
    ['a limit in milliseconds', failure(429, 'slow down', { 'retry-after-ms': '30', 'retry-after': '9' }), 30],
    ['a limit in seconds', failure(429, { code: 'rate_limit_exceeded' }, { 'retry-after': '0.03' }), 30],
    ['a 402 that names a wait', failure(402, 'in-flight budget', { 'retry-after': '0' }), 0],
    ['an overloaded server', failure(503, { code: 'server_is_overloaded' }), 0.1],
    ['an upstream failure inside a 200', failure(200, { code: 502 }), 0.1],
    ['a dropped connection', (response) => response.destroy(), 0.1],
  ])('%s is waited out', async (_, answer, wait) => {
    const { client, waits } = await connect([answer, 'code']);
    const started = performance.now();
    expect(await client.complete(prompt())).toMatchObject({ text: 'code' });
    expect(waits).toEqual([wait]);
    expect(performance.now() - started).toBeGreaterThanOrEqual(wait);
  });

  test('waits double when the server names none', async () => {
    const { client, waits } = await connect([...Array(4).fill(failure(429, 'slow down')), 'code']);
    await client.complete(prompt());
    expect(waits).toEqual([0.1, 0.2, 0.4, 0.8]);
  });

  test('a limit given as a date is understood', async () => {
    const tomorrow = new Date(Date.now() + 86_400_000).toUTCString();
    const { client } = await connect([failure(429, 'slow down', { 'retry-after': tomorrow }), 'code']);
    expect(await client.complete(prompt())).toEqual(stoppedWith('too long to wait out'));
  });
});

describe('bad replies', () => {
  test.each([
    ['cut off', completion('it(', 'length'), { kind: 'cut-off', text: 'it(' }],
    ['all reasoning', OUTPUT_LIMIT, { kind: 'cut-off', text: '' }],
    ['empty', completion(' \n'), { kind: 'unusable', reason: 'empty' }],
    ['garbage', { body: '<html>' }, { kind: 'unusable', reason: 'garbage' }],
    ['filtered', failure(400, { code: 'content_filter' }), { kind: 'unusable', reason: 'refused' }],
    ['moderated', failure(403, { message: 'Input was flagged' }), { kind: 'unusable', reason: 'refused' }],
    ['rejected', failure(400, 'bad request'), { kind: 'unusable', reason: 'failed' }],
  ])('replies that are %s now and then lose nothing else', async (_, answer, expected) => {
    const { client } = await connect((_request, index) => (index % 2 === 0 ? answer : 'code'));
    for (let round = 0; round < 3; round += 1) {
      expect(await client.complete(prompt())).toMatchObject(expected);
      expect(await client.complete(prompt())).toMatchObject({ text: 'code' });
    }
  });

  test('one slow reply from a working server loses nothing else', async () => {
    const { client } = await connect(['code', stall], { timeoutSeconds: 0.4 });
    await client.complete(prompt());
    expect(await client.complete(prompt())).toMatchObject({ kind: 'unusable', detail: 'no reply within 0.4 s' });
  });
});

describe('budgets', () => {
  test('a prompt that cannot fit is not sent', async () => {
    const { server, client } = await connect(['code']);
    expect(await client.complete(prompt('x'.repeat(10_000)))).toEqual({ kind: 'overflow', promptBudget: 3072 });
    expect(server.requests).toEqual([]);
  });

  test.each([
    ['llama.cpp', failure(400, { type: 'exceed_context_size_error', n_ctx: 3000 }), 1976],
    ['llama.cpp as a 500', failure(500, { message: 'Context size has been exceeded.' }), 1506],
    ['vLLM', failure(400, { param: 'max_tokens', message: 'The maximum context length is 1000 tokens.' }), 500],
    ['OpenAI', failure(400, { code: 'context_length_exceeded' }), 1506],
  ])('an overflow from %s asks for a smaller prompt', async (_, answer, promptBudget) => {
    const { client } = await connect([answer, 'code']);
    expect(await client.complete(prompt('x'.repeat(6000)))).toEqual({ kind: 'overflow', promptBudget });
  });

  test('the token cap holds under concurrency, and is used as far as it goes', async () => {
    const { client } = await connect(['code'], { maxTokensPerRun: 60, replyTokens: 10, concurrency: 8 });
    const outcomes = await Promise.all(Array.from({ length: 8 }, () => client.complete(prompt())));
    expect(outcomes.filter(({ kind }) => kind === 'token-cap')).toHaveLength(5);
    expect(client.usage).toMatchObject({ requests: 3, promptTokens: 30, replyTokens: 15 });
  });

  test('tokens are estimated when the server reports none', async () => {
    const { client } = await connect([{ body: { choices: [{ message: { content: 'sixsix' } }] } }]);
    await client.complete(prompt());
    expect(client.usage).toMatchObject({ promptTokens: 10, replyTokens: 2 });
  });
});

describe('the cache', () => {
  test('a rerun costs nothing', async () => {
    const cacheFolder = join(temporaryFolder(), 'replies');
    const { model, client } = await connect(['first', 'second'], {}, { cacheFolder });
    await client.complete(prompt());
    const rerun = createModelClient({ ...model, maxTokensPerRun: 1 }, { cacheFolder });
    expect(await rerun.complete(prompt())).toEqual({ kind: 'text', text: 'first', cached: true });
    expect(rerun.usage).toEqual({ requests: 0, cachedReplies: 1, promptTokens: 0, replyTokens: 0 });
  });

  test('another prompt, sample, model or temperature is asked afresh', async () => {
    const cacheFolder = temporaryFolder();
    const { server, model, client } = await connect(['code'], {}, { cacheFolder });
    await client.complete(prompt());
    await client.complete(prompt('other'));
    await client.complete(prompt(), { sample: 1 });
    await createModelClient({ ...model, name: 'other' }, { cacheFolder }).complete(prompt());
    await createModelClient({ ...model, temperature: 1 }, { cacheFolder }).complete(prompt());
    expect(server.requests).toHaveLength(5);
  });

  test('empty replies and damaged entries are asked again', async () => {
    const cacheFolder = temporaryFolder();
    const { client } = await connect(['', 'first', 'second'], {}, { cacheFolder });
    await client.complete(prompt());
    expect(await client.complete(prompt())).toMatchObject({ text: 'first' });
    for (const file of readdirSync(cacheFolder)) writeFileSync(join(cacheFolder, file), '{');
    expect(await client.complete(prompt())).toMatchObject({ text: 'second' });
  });
});

describe('checkConnection', () => {
  test.each([
    ['an answer', 'OK', { ok: true }],
    ['a model that only had room to reason', completion('', 'length'), { ok: true }],
    ['a model that says so with a 400', OUTPUT_LIMIT, { ok: true }],
    ['a refused key', failure(401, 'no'), { ok: false, message: expect.stringContaining('refused access') }],
    ['a web page', { body: '<html>' }, { ok: false, message: expect.stringContaining('not a chat completion') }],
    [
      'a long limit',
      failure(429, 'later', { 'retry-after': '600' }),
      { message: expect.stringContaining('429 later') },
    ],
  ])('reports %s', async (_, answer, expected) => {
    const { model } = await connect([answer]);
    expect(await checkConnection(model)).toMatchObject(expected);
  });
});
