import { expect, test } from 'vitest';
import { completion } from '../../../../../e2e/support/scripted-server.ts';
import { parseBody } from './parse-body.ts';

const json = (content: string | null, reason?: string) => JSON.stringify(completion(content, reason).body);
const message = (fields: object) => JSON.stringify({ choices: [{ message: fields, finish_reason: 'stop' }] });
const stream = (...events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join('');
const delta = (content: string) => ({ choices: [{ delta: { content } }] });
const finish = { choices: [{ finish_reason: 'stop' }] };

test.each([
  ['a stream terminator glued on', `${json('code')}data: [DONE]\n\n`],
  ['a stream nobody asked for', `: ping\n\n${stream({ choices: [] }, delta('co'), delta('de'), finish)}data: [DONE]`],
  ['a think block', json('<think>\nit("draft")\n</think>\n\ncode')],
  ['a think block opened by the template', json('it("draft")\n</think>\ncode')],
  ['reasoning in its own fields', message({ content: 'code', reasoning: 'a', reasoning_content: 'b' })],
  ['content in parts', message({ content: [{ type: 'thinking' }, { type: 'text', text: 'code' }] })],
])('finds the text despite %s', (_, body) => {
  expect(parseBody(body)).toMatchObject({ text: 'code', ending: 'complete' });
});

test('leaves think tags inside code alone', () => {
  const code = 'strip(`<think>\nidea\n</think>\n`)';
  expect(parseBody(json(code))).toMatchObject({ text: code });
});

test.each([
  ['a stream with no finish reason', stream(delta('co')), { text: 'co', ending: 'interrupted' }],
  ['reasoning that used the whole cap', json(null, 'length'), { text: '', ending: 'length' }],
  ['an unfinished think block', json('<think>hmm', 'length'), { text: '', ending: 'length' }],
  ['filtered output', json('par', 'content_filter'), { ending: 'refused' }],
  ['a refusal', message({ content: null, refusal: 'No.' }), { ending: 'refused' }],
  ['an error body', '{"error":"Unexpected endpoint"}', { kind: 'error', error: 'Unexpected endpoint' }],
  ['an error in a stream', stream(delta('co'), { error: { code: 502 } }), { kind: 'error', error: { code: 502 } }],
])('recognises %s', (_, body, expected) => {
  expect(parseBody(body)).toMatchObject(expected);
});

test.each(['', '<html></html>', '{"choices":[]}', '{"choices":[{"mess', 'null'])('%j is garbage', (body) => {
  expect(parseBody(body)).toEqual({ kind: 'garbage' });
});
