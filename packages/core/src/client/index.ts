import { resolve } from 'node:path';
import type { CommandName, ReportOf, RequestOf } from '../main/engine/commands.ts';
import type { Config } from '../shared/config/schema.ts';
import { runWithinBudget } from './budget.ts';
import { Engine, type Listening } from './engine-handle.ts';
import { generateOn } from './generate-on.ts';

export type { Config } from '../shared/config/schema.ts';
export { TestwrightError, type ErrorCode } from '../shared/errors.ts';
export type * from '../shared/reports/generate.ts';
export type * from '../shared/reports/agents.ts';
export type * from '../shared/reports/catch.ts';
export type * from '../shared/reports/model.ts';
export type * from '../shared/reports/score.ts';
export type * from '../shared/reports/update.ts';

/** A command's request, with where to run it and how to follow it. */
export type Options<Name extends CommandName> = Omit<RequestOf<Name>, 'cwd'> &
  Listening & {
    /** A folder of the project, to which `paths` are relative. By default, the working directory. */
    root?: string;
  };

export type GenerateOptions = Options<'generate'> & {
  /** First install what the tests need: helper packages, and Vitest if the project has no runner. */
  install?: boolean;
};
export type AnalyseOptions = Options<'analyse'>;
export type UpdateOptions = Options<'update'>;
export type ScoreOptions = Options<'score'>;
export type CatchOptions = Options<'catch'>;
export type MissingOptions = Options<'missing'>;
export type SubmitOptions = Options<'submit'>;

/** Writes the tests that a project lacks. */
export async function generate({ install, ...options }: GenerateOptions = {}): Promise<ReportOf<'generate'>> {
  // In an engine of its own, since a process remembers which packages it could not find.
  const writes = !options.dryRun && !options.promptOnly;
  if (install && writes) await runOnce('install', options);
  const { engine, request, listening } = engineFor<'generate'>(options);
  return runWithinBudget(engine, request, listening, (timed, following) => generateOn(engine, timed, following));
}

/** Reports the facts, the strategy and what is missing, per function. */
export function analyse(options: AnalyseOptions = {}): Promise<ReportOf<'analyse'>> {
  return runOnce('analyse', options);
}

/** Re-records the expected values of generated tests that fail. */
export function update(options: UpdateOptions = {}): Promise<ReportOf<'update'>> {
  return runOnce('update', options);
}

/** Measures the mutation score and the assertion quality of the project's tests. */
export function score(options: ScoreOptions = {}): Promise<ReportOf<'score'>> {
  return runOnce('score', options);
}

/** Looks for calls that behave differently after a change. */
export function catchRegressions(options: CatchOptions = {}): Promise<ReportOf<'catch'>> {
  return runOnce('catch', options);
}

/** Ranks files by their surviving mutants, and tells an author what it takes to kill them. */
export function missing(options: MissingOptions = {}): Promise<ReportOf<'missing'>> {
  return runOnce('missing', options);
}

/** Judges tests that anyone wrote, and merges those that earn their place. */
export function submit(options: SubmitOptions): Promise<ReportOf<'submit'>> {
  return runOnce('submit', options);
}

/** Gives `testwright.config.ts` its types. */
export function defineConfig(config: Config): Config {
  return config;
}

async function runOnce<Name extends CommandName>(command: Name, options: Options<Name>): Promise<ReportOf<Name>> {
  const { engine, request, listening } = engineFor<Name>(options);
  return engine.run(command, request, listening).finally(() => engine.close());
}

function engineFor<Name extends CommandName>({
  root = process.cwd(),
  onEvent,
  signal,
  ...request
}: Options<Name>): {
  engine: Engine;
  request: RequestOf<Name>;
  listening: Listening;
} {
  const cwd = resolve(root);
  return { engine: new Engine(cwd), request: { ...request, cwd } as RequestOf<Name>, listening: { onEvent, signal } };
}
