import { generate } from '@testwright/core';
import type { Command } from 'commander';
import { projectCommand, seconds, wholeNumber, type CommonFlags } from '../options.ts';
import { describeGeneration } from '../output/generate-summary.ts';
import { EXIT } from '../exit-codes.ts';
import { isModelUnusable } from '../output/model-summary.ts';
import { saveGenerateReports, withReportOption, type ReportFlags } from '../report-option.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

interface Flags extends CommonFlags, ReportFlags {
  model: boolean;
  promptOnly?: boolean;
  scenario?: string[];
  seed?: number;
  budget?: number;
  dryRun?: boolean;
}

export function registerGenerate(program: Command): void {
  withReportOption(projectCommand(program, 'generate', 'write the missing tests'))
    .option('--seed <number>', 'the same seed gives the same tests', wholeNumber)
    .option('--budget <seconds>', 'leave unfinished files for the next run after this long', seconds)
    .option('--dry-run', 'do everything but write')
    .option('--no-model', 'use the embedded search alone')
    .option('--prompt-only', 'print the prompts, and call and write nothing')
    .option(
      '--scenario <text>',
      'a behaviour that must get a test of its own (repeatable)',
      (text, texts: string[] = []) => [...texts, text],
    )
    .action(async (paths: string[], flags: Flags) => {
      const { seed, budget, dryRun, promptOnly, scenario: scenarios } = flags;
      const report = await withProgress((onEvent) =>
        generate({ paths, budget, dryRun, promptOnly, scenarios, noModel: !flags.model, config: { seed }, onEvent }),
      );
      await saveGenerateReports(report, flags);
      printReport(report, flags, describeGeneration);
      if (isModelUnusable(report.model)) process.exitCode = EXIT.unusable;
    });
}
