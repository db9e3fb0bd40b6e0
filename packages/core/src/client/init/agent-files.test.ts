import { expect, test } from 'vitest';
import { withServer } from './agent-files.ts';

test.each(['{}', '{\r\n  "mcpServers": {\r\n    "other": { "command": "x" }\r\n  }\r\n}\r\n'])(
  'the server is added to %j, and only once',
  (text) => {
    const edited = withServer(text)!;
    expect(JSON.parse(edited).mcpServers).toEqual({
      ...JSON.parse(text).mcpServers,
      testwright: { command: 'npx', args: ['--no', 'testwright', 'mcp'] },
    });
    expect(withServer(edited)).toBe(edited);
  },
);

test.each(['{', '[]', '{ "mcpServers": [] }'])('%s is left to the user', (text) => {
  expect(withServer(text)).toBeUndefined();
});
