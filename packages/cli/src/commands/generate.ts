import { resolve } from 'node:path';
import { generate } from '@testwright/core';
import { parseShard, type Shard } from '@testwright/core/client';
import { checkFailuresOf, checkPatchPath, savePatch } from '@testwright/core/reports';
import type { Command } from 'commander';
import { EXIT } from '../exit-codes.ts';
import { projectCommand, seconds, wholeNumber, type CommonFlags } from '../options.ts';
import { describeCheck, describePatch } from '../output/ci-summary.ts';
import { describeGeneration } from '../output/generate-summary.ts';
import { isModelUnusable } from '../output/model-summary.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { saveGenerateReports, withReportOption, type ReportFlags } from '../report-option.ts';

interface Flags extends CommonFlags, ReportFlags {
  model: boolean;
  promptOnly?: boolean;
  scenario?: string[];
  seed?: number;
  budget?: number;
  dryRun?: boolean;
  changed?: string | true;
  shard?: Shard;
  check?: boolean;
  install?: boolean;
  todo?: boolean;
  patch?: string;
}

export function registerGenerate(program: Command): void {
  withReportOption(projectCommand(program, 'generate', 'write the missing tests'))
    .option('--changed [ref]', 'only files changed since this branch left ref (default: uncommitted changes)')
    .option('--shard <i/n>', 'only one of n equal parts of the files', parseShard)
    .option('--seed <number>', 'the same seed gives the same tests', wholeNumber)
    .option('--budget <seconds>', 'leave unfinished files for the next run after this long', seconds)
    .option('--dry-run', 'do everything but write')
    .option('--check', 'write nothing, and exit with 1 if tests are missing')
    .option('--patch <file>', 'put the tests in a patch for `git apply`, not in the project')
    .addOption(
      program
        .createOption('--install', 'install the helper packages that the tests need')
        .conflicts(['dryRun', 'check', 'patch', 'promptOnly']),
    )
    .option('--todo', 'add an it.todo with a hint for code that must be refactored first')
    .option('--no-model', 'use the embedded search alone')
    .addOption(
      program
        .createOption('--prompt-only', 'print the prompts, and call and write nothing')
        .conflicts(['check', 'patch']),
    )
    .option(
      '--scenario <text>',
      'a behaviour that must get a test of its own (repeatable)',
      (text, texts: string[] = []) => [...texts, text],
    )
    .action(runGenerate);
}

async function runGenerate(paths: string[], flags: Flags): Promise<void> {
  const { seed, budget, changed, shard, check, patch, install, todo, promptOnly, scenario: scenarios } = flags;
  const dryRun = flags.dryRun || check || patch !== undefined;
  if (patch !== undefined) checkPatchPath(resolve(patch));
  const request = {
    paths,
    changed,
    shard,
    budget,
    dryRun,
    install,
    todo,
    promptOnly,
    scenarios,
    noModel: !flags.model,
  };
  const report = await withProgress((onEvent) => generate({ ...request, config: { seed }, onEvent }));
  if (patch !== undefined) savePatch(resolve(patch), report);
  await saveGenerateReports(report, flags);
  const failures = check ? checkFailuresOf(report) : [];
  printReport(report, flags, (_, isVerbose) => [
    ...describeGeneration(report, isVerbose, flags),
    ...(patch === undefined ? [] : describePatch(report, patch)),
    ...(check ? describeCheck(failures) : []),
  ]);
  if (failures.length > 0) process.exitCode = EXIT.findings;
  if (isModelUnusable(report.model)) process.exitCode = EXIT.unusable;
}
