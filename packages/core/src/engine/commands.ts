import { analyse } from '../generate/analyse.ts';
import { generate } from '../generate/generate.ts';
import { catchRegressions } from '../catch/catch.ts';
import { score } from '../score/score.ts';
import { update } from '../update/update.ts';

/** Everything that the engine's process can be asked to do. Each takes a context and a request, and returns a report. */
export const COMMANDS = { generate, analyse, update, score, catch: catchRegressions };

export type CommandName = keyof typeof COMMANDS;
export type RequestOf<Name extends CommandName> = Parameters<(typeof COMMANDS)[Name]>[1];
export type ReportOf<Name extends CommandName> = Awaited<ReturnType<(typeof COMMANDS)[Name]>>;
