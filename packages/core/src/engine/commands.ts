import type { installHelpers } from '../app/install.ts';
import { analyse } from '../generate/analyse.ts';
import { generate } from '../generate/generate.ts';
import { catchRegressions } from '../catch/catch.ts';
import { score } from '../score/score.ts';
import { update } from '../update/update.ts';

/** It loads the compiler, which a run with nothing to do must not. */
const install: typeof installHelpers = async (context, request) =>
  (await import('../app/install.ts')).installHelpers(context, request);

/** Everything that the engine's process can be asked to do. Each takes a context and a request, and returns a report. */
export const COMMANDS = { generate, analyse, update, score, catch: catchRegressions, install };

export type CommandName = keyof typeof COMMANDS;
export type RequestOf<Name extends CommandName> = Parameters<(typeof COMMANDS)[Name]>[1];
export type ReportOf<Name extends CommandName> = Awaited<ReturnType<(typeof COMMANDS)[Name]>>;
