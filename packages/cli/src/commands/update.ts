import { update } from '@testwright/core';
import type { Command } from 'commander';
import { projectCommand, type CommonFlags } from '../options.ts';
import { printReport } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { describeUpdate } from '../output/update-summary.ts';

interface Flags extends CommonFlags {
  prune?: boolean;
  dryRun?: boolean;
}

export function registerUpdate(program: Command): void {
  projectCommand(program, 'update', 'after an intended change, re-record the expected values of generated tests')
    .option('--prune', 'also remove the generated tests whose subject is gone')
    .option('--dry-run', 'do everything but write')
    .action(async (paths: string[], flags: Flags) => {
      const { prune, dryRun } = flags;
      printReport(await withProgress((onEvent) => update({ paths, prune, dryRun, onEvent })), flags, describeUpdate);
    });
}
