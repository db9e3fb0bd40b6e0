import type { Command } from 'commander';

export function registerMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve a warm engine to a coding agent, by the Model Context Protocol over stdio')
    // It loads the SDK, which other commands must not wait for.
    .action(async () => (await import('../mcp/server.ts')).serve(process.cwd(), program.version()!));
}
