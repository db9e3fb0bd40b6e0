import { analyse } from '@testwright/core';
import type { Command } from 'commander';
import { projectCommand, type CommonFlags } from '../options.ts';
import { describeAnalysis } from '../output/analyse-summary.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

export function registerAnalyse(program: Command): void {
  projectCommand(program, 'analyse', 'show the facts, the strategy and what is missing, per function')
    .alias('analyze')
    .action(async (paths: string[], flags: CommonFlags) => {
      printReport(await withProgress((onEvent) => analyse({ paths, onEvent })), flags, describeAnalysis);
    });
}
