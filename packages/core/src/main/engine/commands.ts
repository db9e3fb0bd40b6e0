import { catchRegressions } from '../../commands/catch/catch.ts';
import { analyse } from '../../commands/generate/analyse.ts';
import { generate as generateTests } from '../../commands/generate/generate.ts';
import type { installHelpers } from '../../commands/generate/install-helpers.ts';
import { requireRunner } from '../../commands/generate/require-runner.ts';
import type { missing as missingType } from '../../commands/missing/missing.ts';
import { score } from '../../commands/score/score.ts';
import type { submit as submitType } from '../../commands/submit/submit.ts';
import { update } from '../../commands/update/update.ts';

const generate: typeof generateTests = (context, request) => {
  requireRunner(context, request);
  return generateTests(context, request);
};

/** These load the compiler, which a run with nothing to do must not. */
const install: typeof installHelpers = async (context, request) =>
  (await import('../../commands/generate/install-helpers.ts')).installHelpers(context, request);
const missing: typeof missingType = async (context, request) =>
  (await import('../../commands/missing/missing.ts')).missing(context, request);
const submit: typeof submitType = async (context, request) => {
  requireRunner(context, request);
  return (await import('../../commands/submit/submit.ts')).submit(context, request);
};

/** Everything that the engine's process can be asked to do. Each takes a context and a request, and returns a report. */
export const COMMANDS = { generate, analyse, update, score, catch: catchRegressions, install, missing, submit };

export type CommandName = keyof typeof COMMANDS;
export type RequestOf<Name extends CommandName> = Parameters<(typeof COMMANDS)[Name]>[1];
export type ReportOf<Name extends CommandName> = Awaited<ReturnType<(typeof COMMANDS)[Name]>>;
