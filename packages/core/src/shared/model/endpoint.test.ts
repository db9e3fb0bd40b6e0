import { expect, test } from 'vitest';
import { endpointOf } from './endpoint.ts';
import { requestBody } from './request-body.ts';

test.each([
  ['http://localhost:1234', 'http://localhost:1234/v1'],
  ['http://localhost:1234/', 'http://localhost:1234/v1'],
  ['http://localhost:1234/v1/', 'http://localhost:1234/v1'],
  ['https://openrouter.ai/api', 'https://openrouter.ai/api/v1'],
  ['https://gateway.example/v1beta/openai/', 'https://gateway.example/v1beta/openai'],
  ['https://gateway.example/api/chat/completions', 'https://gateway.example/api'],
  ['https://acme.openai.azure.com/', 'https://acme.openai.azure.com/openai/v1'],
  ['https://acme.services.ai.azure.com/openai/v1/', 'https://acme.services.ai.azure.com/openai/v1'],
])('%s is reached at %s', (baseUrl, url) => {
  expect(endpointOf({ baseUrl, name: 'm' }).url).toBe(url);
});

test.each([
  ['https://api.openai.com', { max_completion_tokens: 100, store: false }],
  ['https://acme.openai.azure.com', { max_completion_tokens: 100 }],
  ['http://localhost:11434', { max_tokens: 100 }],
])('%s is sent only the essentials and %j', (baseUrl, extras) => {
  const { dialect } = endpointOf({ baseUrl, name: 'm' });
  const body = requestBody({ name: 'm', replyTokens: 100 }, dialect, [], new Set());
  expect(body).toEqual({ model: 'm', messages: [], stream: false, ...extras });
});
