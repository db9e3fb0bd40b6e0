import { catchRegressions } from '../../commands/catch/catch.ts';
import { analyse } from '../../commands/generate/analyse.ts';
import { generate as generateTests } from '../../commands/generate/generate.ts';
import type { installHelpers } from '../../commands/generate/install-helpers.ts';
import { requireRunner } from '../../commands/generate/require-runner.ts';
import { score } from '../../commands/score/score.ts';
import { update } from '../../commands/update/update.ts';

const generate: typeof generateTests = (context, request) => {
  requireRunner(context, request);
  return generateTests(context, request);
};

/** It loads the compiler, which a run with nothing to do must not. */
const install: typeof installHelpers = async (context, request) =>
  (await import('../../commands/generate/install-helpers.ts')).installHelpers(context, request);

/** Everything that the engine's process can be asked to do. Each takes a context and a request, and returns a report. */
export const COMMANDS = { generate, analyse, update, score, catch: catchRegressions, install };

export type CommandName = keyof typeof COMMANDS;
export type RequestOf<Name extends CommandName> = Parameters<(typeof COMMANDS)[Name]>[1];
export type ReportOf<Name extends CommandName> = Awaited<ReturnType<(typeof COMMANDS)[Name]>>;
