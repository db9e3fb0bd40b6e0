import { presets } from '@testwright/core/client';
import { Option, type Command } from 'commander';
import type { InitFlags } from '../init/choices.ts';

export function registerInit(program: Command): void {
  program
    .command('init')
    .description('write the config, and add the plugin')
    .option('-y, --yes', 'ask nothing, and take the default for whatever the flags leave open')
    .option('--no-plugin', 'leave the Vite and Vitest configs alone')
    .option('--no-nx', 'leave nx.json alone')
    .option('--agent', 'add the Agent Skill and the MCP server for coding agents')
    .addOption(new Option('--provider <name>', 'a model server to use').choices(presets.map(({ id }) => id)))
    .option('--base-url <url>', "the server's address")
    .option('--model <name>', 'the model to ask')
    .option('--api-key-env <variable>', 'the environment variable that holds the key')
    .option('--no-check', 'do not try the model')
    .option('--dry-run', 'say what would be done, and write nothing')
    .option('--json', 'print the report alone, as JSON')
    .option('--verbose', 'show the text of each file')
    // It loads the compiler and the model client, which other commands must not wait for.
    .action(async (flags: InitFlags) => (await import('../init/run-init.ts')).runInit(flags));
}
