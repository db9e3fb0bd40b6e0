import { missing } from '@testwright/core';
import type { Command } from 'commander';
import { projectCommand, wholeNumber, type CommonFlags } from '../options.ts';
import { describeMissing } from '../output/missing-summary.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';

interface Flags extends CommonFlags {
  changed?: string | true;
  page?: number;
}

export function registerMissing(program: Command): void {
  projectCommand(program, 'missing', 'show the mutants that no test kills, with what it takes to write those tests')
    .option('--changed [ref]', 'only files changed since this branch left ref (default: uncommitted changes)')
    .option('--page <number>', 'a later page', wholeNumber)
    .action(async (paths: string[], flags: Flags) => {
      const { changed, page } = flags;
      printReport(await withProgress((onEvent) => missing({ paths, changed, page, onEvent })), flags, describeMissing);
    });
}
