import { resolve } from 'node:path';
import { describeCheck, describePatch } from '@testwright/cli/output/ci-summary';
import { describeGeneration } from '@testwright/cli/output/generate-summary';
import { isModelUnusable } from '@testwright/cli/output/model-summary';
import type { EngineEvent, GenerateReport } from '@testwright/core';
import { parseShard, TestwrightError } from '@testwright/core/client';
import {
  annotationsOf,
  checkFailuresOf,
  checkPatchPath,
  checkReportPath,
  digestOfGeneration,
  savePatch,
  saveReports,
} from '@testwright/core/reports';
import type { EnginePool } from './engine-pool.ts';
import type { GenTestsOptions } from './options.ts';
import { projectEnv } from './project-env.ts';

export interface Task {
  id: string;
  project: string;
  /** Absolute. */
  projectRoot: string;
  options: GenTestsOptions;
  isCached: boolean;
}

export interface Outcome {
  /** A few words on why the task failed. */
  failure?: string;
  output: string;
  report?: GenerateReport;
}

export interface TaskContext {
  workspaceRoot: string;
  engines: EnginePool;
  onEvent(event: EngineEvent): void;
}

/** Generates for one project, as `testwright generate` would in its folder. */
export async function runTask(task: Task, surroundings: TaskContext): Promise<Outcome> {
  const { check, patch, report: reportFile, verbose } = task.options;
  const pathOf = (name: string): string => resolve(surroundings.workspaceRoot, name);
  if (task.isCached) checkCacheable(task);
  if (patch) checkPatchPath(pathOf(patch));
  if (reportFile) checkReportPath(pathOf(reportFile));
  const report = await generate(task, surroundings);
  if (patch) savePatch(pathOf(patch), report);
  const digest = digestOfGeneration(report);
  saveReports(digest, reportFile ? [pathOf(reportFile)] : []);

  const checkFailures = check ? checkFailuresOf(report) : [];
  const output = [
    ...describeGeneration(report, verbose ?? process.env.NX_VERBOSE_LOGGING === 'true', task.options),
    ...(patch ? describePatch(report, patch) : []),
    ...(check ? describeCheck(checkFailures) : []),
    ...annotationsOf(digest),
  ].join('\n');
  return { report, output, failure: checkFailures.length > 0 ? 'check failed' : failureOf(task, report) };
}

async function generate(
  { projectRoot, options }: Task,
  { workspaceRoot, engines, onEvent }: TaskContext,
): Promise<GenerateReport> {
  const { paths, changed, budget, seed, vitestConfig, tsconfig, workers } = options;
  const request = {
    paths,
    changed,
    budget,
    shard: options.shard === undefined ? undefined : parseShard(options.shard),
    dryRun: !writesTests(options),
    todo: options.todo,
    noModel: options.model === false,
    config: { seed, vitestConfig, tsconfig, workers },
  };
  return engines.use(projectRoot, projectEnv(workspaceRoot, projectRoot), (engine) =>
    engine.run('generate', request, { onEvent }),
  );
}

function writesTests({ dryRun, check, patch }: GenTestsOptions): boolean {
  return !dryRun && !check && !patch;
}

/** Nx caches only what succeeds, so refusing here keeps these results out of its cache. */
function checkCacheable({ id, options }: Task): void {
  const refusal = (why: string): TestwrightError =>
    new TestwrightError(
      'BAD_CONFIG',
      `${id} is cached, but ${why}. Set "cache": false for it in project.json or in nx.json's targetDefaults.`,
    );
  if (writesTests(options)) throw refusal('it writes tests, which a cache hit would skip or overwrite');
  if (options.changed) throw refusal('"changed" depends on the git history, which Nx does not hash');
}

function failureOf({ isCached }: Task, { files, model }: GenerateReport): string | undefined {
  if (isModelUnusable(model)) return 'model unusable';
  // A cache hit would repeat the unfinished result for ever.
  return isCached && files.some(({ status }) => status === 'deferred') ? 'unfinished' : undefined;
}
