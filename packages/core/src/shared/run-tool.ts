import { execFile } from 'node:child_process';

/** How long a formatter or a linter may take over one file. */
export const TOOL_LIMIT_MS = 120_000;

export interface ToolResult {
  output: string;
  /** Set unless it exited with 0. Its message holds what the tool wrote to stderr. */
  error: Error | null;
}

/** Runs one of the project's Node programs. Its stdin ends after `input`, so a prompt cannot hold it up. */
export function runTool(
  args: string[],
  { cwd, input = '', signal }: { cwd: string; input?: string; signal?: AbortSignal },
): Promise<ToolResult> {
  return new Promise((resolve, reject) => {
    const options = { cwd, signal, maxBuffer: 2 ** 26, timeout: TOOL_LIMIT_MS, killSignal: 'SIGKILL' } as const;
    const child = execFile(process.execPath, args, options, (error, output) =>
      signal?.aborted ? reject(signal.reason) : resolve({ output, error }),
    );
    child.stdin!.on('error', () => {}).end(input);
  });
}
