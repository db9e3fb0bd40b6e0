import { resolve } from 'node:path';
import type { CommandName, ReportOf, RequestOf } from '../main/engine/commands.ts';
import { hasVitestConfig } from '../runners/vitest/engine/has-config.ts';
import type { Config } from '../shared/config/schema.ts';
import { runWithinBudget } from './budget.ts';
import { Engine, type Listening } from './engine-handle.ts';

export type { Config } from '../shared/config/schema.ts';
export { TestwrightError, type ErrorCode } from '../shared/errors.ts';
export type * from '../shared/reports/generate.ts';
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

/** Writes the tests that a project lacks. */
export async function generate({ install, ...options }: GenerateOptions = {}): Promise<ReportOf<'generate'>> {
  // In an engine of its own, since a process remembers which packages it could not find.
  const writes = !options.dryRun && !options.promptOnly;
  if (install && writes) await runOnce('install', options);
  const { engine, request, listening } = engineFor<'generate'>(options);
  return runWithinBudget(engine, request, listening, async (timed, following) => {
    if (writes && !hasVitestConfig(engine.root) && !(await engine.isUpToDate(timed))) {
      const { prepareVitest } = await import('./prepare-vitest.ts');
      for (const message of await prepareVitest(engine.root, timed.config))
        following.onEvent?.({ type: 'warning', message });
    }
    return engine.run('generate', timed, following);
  });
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
