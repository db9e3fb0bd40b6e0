import { generate } from '@testwright/core';
import type { Command } from 'commander';
import { projectCommand, seconds, wholeNumber, type CommonFlags } from '../options.ts';
import { describeGeneration } from '../output/generate-summary.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

interface Flags extends CommonFlags {
  seed?: number;
  budget?: number;
  dryRun?: boolean;
}

export function registerGenerate(program: Command): void {
  projectCommand(program, 'generate', 'write the missing tests')
    .option('--seed <number>', 'the same seed gives the same tests', wholeNumber)
    .option('--budget <seconds>', 'leave unfinished files for the next run after this long', seconds)
    .option('--dry-run', 'do everything but write')
    .action(async (paths: string[], flags: Flags) => {
      const { seed, budget, dryRun } = flags;
      const report = await withProgress((onEvent) => generate({ paths, budget, dryRun, config: { seed }, onEvent }));
      printReport(report, flags, describeGeneration);
    });
}
