import { resolve } from 'node:path';
import type { Config } from './config/schema.ts';
import type { CommandName, ReportOf, RequestOf } from './engine/commands.ts';
import { Engine, type Listening } from './engine/engine.ts';

export type { Config } from './config/schema.ts';
export { TestwrightError, type ErrorCode } from './errors.ts';
export type * from './report.ts';

/** A command's request, with where to run it and how to follow it. */
export type Options<Name extends CommandName> = Omit<RequestOf<Name>, 'cwd'> &
  Listening & {
    /** A folder of the project, to which `paths` are relative. By default, the working directory. */
    root?: string;
  };

export type GenerateOptions = Options<'generate'>;
export type AnalyseOptions = Options<'analyse'>;

/** Writes the tests that a project lacks. */
export function generate(options: GenerateOptions = {}): Promise<ReportOf<'generate'>> {
  return runOnce('generate', options);
}

/** Reports the facts, the strategy and what is missing, per function. */
export function analyse(options: AnalyseOptions = {}): Promise<ReportOf<'analyse'>> {
  return runOnce('analyse', options);
}

/** Gives `testwright.config.ts` its types. */
export function defineConfig(config: Config): Config {
  return config;
}

async function runOnce<Name extends CommandName>(
  command: Name,
  { root = process.cwd(), onEvent, signal, ...request }: Options<Name>,
): Promise<ReportOf<Name>> {
  const cwd = resolve(root);
  const engine = new Engine(cwd);
  try {
    return await engine.run(command, { ...request, cwd } as RequestOf<Name>, { onEvent, signal });
  } finally {
    await engine.close();
  }
}
