#!/usr/bin/env node
import { createRequire } from 'node:module';
import { TestwrightError } from '@testwright/core/client';
import { Command, CommanderError } from 'commander';
import colors from 'picocolors';
import { registerAnalyse } from './commands/analyse.ts';
import { registerCatch } from './commands/catch.ts';
import { registerGenerate } from './commands/generate.ts';
import { registerInit } from './commands/init.ts';
import { registerMcp } from './commands/mcp.ts';
import { registerMissing } from './commands/missing.ts';
import { registerModel } from './commands/model.ts';
import { registerScore } from './commands/score.ts';
import { registerSubmit } from './commands/submit.ts';
import { registerUpdate } from './commands/update.ts';
import { EXIT } from './exit-codes.ts';

const { version, description } = createRequire(import.meta.url)('../package.json') as {
  version: string;
  description: string;
};
const program = new Command('testwright').description(description).version(version).exitOverride();
for (const register of [
  registerInit,
  registerAnalyse,
  registerGenerate,
  registerUpdate,
  registerScore,
  registerCatch,
  registerMissing,
  registerSubmit,
  registerMcp,
  registerModel,
])
  register(program);

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message by now.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.unusable;
  else {
    console.error(error instanceof TestwrightError ? `${colors.red('error')} ${error.message} [${error.code}]` : error);
    process.exitCode = EXIT.unusable;
  }
}
