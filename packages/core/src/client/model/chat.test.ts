import { expect, test } from 'vitest';
import { scriptedServer } from '../../../../../e2e/support/scripted-server.ts';
import { startChat } from './chat.ts';

test('a chat remembers its turns until the window is full', async () => {
  const { baseUrl, requests } = await scriptedServer(['one', 'two', 'three']);
  const say = startChat({ baseUrl, name: 'coder', contextTokens: 1365 });
  const long = 'x'.repeat(2000);
  expect([await say(long), await say('short'), await say(long)]).toEqual(['one', 'two', 'three']);
  expect(requests.map(({ prompt }) => prompt)).toEqual([long, `${long}\none\nshort`, `short\ntwo\n${long}`]);
  await expect(say(long + long)).rejects.toThrow('does not fit');
});
