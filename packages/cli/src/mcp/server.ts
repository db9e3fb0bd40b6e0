import { stripVTControlCharacters } from 'node:util';
import { McpServer, type CallToolResult, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { EngineEvent } from '@testwright/core';
import { relativePath, TestwrightError } from '@testwright/core/client';
import { Pages } from './pages.ts';
import { TOOLS, type Tool } from './tools.ts';
import { Workspace } from './workspace.ts';

const INSTRUCTIONS =
  'To add unit tests: call generate, read missing, write tests for the mutants that it shows, and submit them. Repeat the last two until missing has nothing left.';
/** Clients give up on a call that stays silent, and one file can take minutes. */
const HEARTBEAT_MS = 5000;

/** Serves until the client closes stdin. */
export function serve(cwd: string, version: string): void {
  const [workspace, pages] = [new Workspace(cwd), new Pages()];

  async function textOf(
    name: string,
    tool: Tool,
    { page, ...input }: { page?: number },
    context: ServerContext,
  ): Promise<string> {
    if (page !== undefined && page > 1 && !tool.pagesItself) return pages.read(name, page);
    const { signal } = context.mcpReq;
    const paths = tool.pathsIn(input as never).filter((path) => path !== undefined);
    const request = { ...input, ...(tool.pagesItself && { page }), cwd: workspace.cwd };
    const notes: string[] = [];
    const lines = await withProgress(context, (onProgress) =>
      workspace.withEngine(paths, signal, (engine) => {
        if (engine.root !== workspace.cwd)
          notes.push(`Paths below are relative to ${relativePath(workspace.cwd, engine.root)}.`);
        const onEvent = (event: EngineEvent): void =>
          event.type === 'warning' ? void notes.push(`Warning: ${event.message}`) : onProgress(event);
        return tool.run(engine, request as never, { signal, onEvent });
      }),
    );
    const all = [...notes, ...lines].map((line) => stripVTControlCharacters(line));
    return tool.pagesItself ? all.join('\n') : pages.keep(name, all);
  }

  serveStdio(() => {
    const server = new McpServer({ name: 'testwright', version }, { instructions: INSTRUCTIONS });
    for (const [name, tool] of Object.entries(TOOLS)) {
      const { description, inputSchema, isReadOnly } = tool;
      const annotations = { readOnlyHint: isReadOnly, destructiveHint: false };
      server.registerTool(
        name,
        { description, inputSchema, annotations },
        async (input, context): Promise<CallToolResult> => {
          try {
            return { content: [{ type: 'text', text: await textOf(name, tool, input, context) }] };
          } catch (error) {
            if (!(error instanceof TestwrightError)) throw error;
            return { isError: true, content: [{ type: 'text', text: `${error.message} [${error.code}]` }] };
          }
        },
      );
    }
    return server;
  });
  process.stdin.once('close', () => void workspace.close());
}

/** Tells the client, if it asked, of each file that is begun, and every few seconds that the work goes on. */
async function withProgress<T>(
  { mcpReq }: ServerContext,
  work: (onEvent: (event: EngineEvent) => void) => Promise<T>,
): Promise<T> {
  const progressToken = mcpReq._meta?.progressToken;
  let [progress, total, finished, message] = [0, 0, 0, 'Starting'];
  const notify = (): void => {
    if (progressToken === undefined) return;
    // A client that has gone needs no news.
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch(() => {});
  };
  const timer = setInterval(notify, HEARTBEAT_MS).unref();
  try {
    return await work((event) => {
      if (event.type === 'planned') total = event.files.length;
      if (event.type === 'file-finished') finished++;
      if (event.type !== 'file-started') return;
      message = `${finished} of ${total} files done; at ${event.source}`;
      notify();
    });
  } finally {
    clearInterval(timer);
  }
}
