import { expect, test } from 'vitest';
import { runTool } from './run-tool.ts';

test('a tool that reads its stdin finds it closed', async () => {
  const script = "process.stdin.on('end', () => console.log('closed')).resume()";
  expect(await runTool(['-e', script], { cwd: '.' })).toEqual({ output: 'closed\n', error: null });
});

test('a tool stops when its signal aborts', async () => {
  const controller = new AbortController();
  const running = runTool(['-e', 'setInterval(() => {}, 1000)'], { cwd: '.', signal: controller.signal });
  controller.abort(new Error('Out of time'));
  await expect(running).rejects.toThrow('Out of time');
});
